// Starts Swagger UI. "Try it out" acts as whoever is signed in, unless it is given a token.
(() => {
  const { schema, csrf } = document.getElementById("swagger-ui").dataset;
  window.SwaggerUIBundle({
    url: schema,
    dom_id: "#swagger-ui",
    deepLinking: true,
    // Only the routes on screen are drawn, so the page opens as a list of groups.
    docExpansion: "none",
    tagsSorter: "alpha",
    validatorUrl: null,
    requestInterceptor: (request) => Object.assign(request, { headers: { ...request.headers, "X-CSRFToken": csrf } }),
  });
})();
