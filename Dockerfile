# The service, for use beside a Neo4j container. See docs/service.md.
FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/gssl && /opt/gssl/bin/pip install --no-cache-dir ".[dask]"

FROM python:3.12-slim
COPY --from=build /opt/gssl /opt/gssl
RUN useradd --create-home --uid 1000 gssl
USER gssl
WORKDIR /home/gssl
ENV PATH=/opt/gssl/bin:$PATH
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=15s --start-period=1m \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["gssl"]
CMD ["serve", "--host", "0.0.0.0"]
