"""Infrastructure for all HTTP endpoints: authentication, limits and the backend."""
