// Starts Swagger UI. "Try it out" acts as whoever is signed in, unless it is given a token.
(() => {
  const { schema, csrf } = document.getElementById("swagger-ui").dataset;
  window.SwaggerUIBundle({
    url: schema,
    dom_id: "#swagger-ui",
    deepLinking: true,
    validatorUrl: null,
    requestInterceptor: (request) => Object.assign(request, { headers: { ...request.headers, "X-CSRFToken": csrf } }),
  });
})();
