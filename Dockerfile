FROM python:3.13-slim AS build
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/vicinage UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
COPY pyproject.toml uv.lock ./
COPY scripts scripts
RUN python scripts/install_uv.py /usr/local/bin/uv \
    && uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.13-slim
RUN useradd --create-home vicinage
COPY --from=build /opt/vicinage /opt/vicinage
ENV PATH=/opt/vicinage/bin:$PATH NUMBA_CACHE_DIR=/home/vicinage/.cache/numba
USER vicinage
WORKDIR /home/vicinage
EXPOSE 8000
CMD ["vicinage", "api", "--host", "0.0.0.0"]
