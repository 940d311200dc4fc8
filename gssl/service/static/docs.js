// Without `validatorUrl: null`, Swagger UI may send the spec's address to its makers.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, deepLinking: true });
