FROM python:3.14-slim AS build
# The build fetches GraphiQL with npm, so that the console works offline.
COPY --from=node:26-slim /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
# Node.js links against libatomic.
RUN apt-get update && apt-get install --yes --no-install-recommends libatomic1 && npm --version
WORKDIR /source
COPY . .
RUN python -m venv /opt/thumbnote \
    && /opt/thumbnote/bin/pip install --no-cache-dir -c constraints.txt '.[postgres,redis]'

FROM python:3.14-slim
COPY --from=build /opt/thumbnote /opt/thumbnote
ENV PATH=/opt/thumbnote/bin:$PATH
RUN useradd --uid 10001 thumbnote && install --directory --owner thumbnote --mode 700 /data
USER thumbnote
# The default database is thumbnote.db in this directory.
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["thumbnote"]
CMD ["serve", "--host", "0.0.0.0"]
