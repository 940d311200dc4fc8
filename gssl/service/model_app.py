"""The application of `gssl serve --model`: it labels new texts by a saved model, and needs no Neo4j."""

from typing import Any, Literal

from fastapi import FastAPI, Response

from gssl.model.saved import SavedModel
from gssl.service.app import guarded_app
from gssl.service.requests import NewTexts
from gssl.service.routes.review import notes_in_header
from gssl.service.schemas import Prediction, TagPrediction
from gssl.service.settings import Settings
from gssl.sources.collect import joined_text


def create_model_app(model: SavedModel, settings: Settings) -> FastAPI:
    """Build the application, under the same guards as the whole service."""
    model.predictions(["0"], ["a"])  # what cannot be loaded fails now, and the first request is as quick as the others
    app = guarded_app(settings)

    # The schema only describes the answer, since an estimator's classes may also be numbers.
    @app.post("/predict", responses={200: {"model": list[TagPrediction] | list[Prediction]}})
    def predict(body: NewTexts, response: Response) -> Any:
        """Label new texts. Each id is the text's place, from 0."""
        ids = list(map(str, range(len(body.texts))))
        texts = [joined_text([text]) for text in body.texts]  # with the limits of any other source
        with notes_in_header(response):
            rows = model.predictions(ids, texts, least=body.min_confidence)
        return [row._asdict() for row in rows]

    @app.get("/health")
    def health() -> dict[Literal["status"], Literal["ok"]]:
        """Say that the service is up. It needs no token."""
        return {"status": "ok"}

    return app
