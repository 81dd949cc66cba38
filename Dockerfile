FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 \
    CNERCOREF_WORKSPACE=/workspace \
    HF_HOME=/workspace/models

# PyTorch's own index has the CPU build, which is several gigabytes smaller than the default one.
COPY requirements.txt /source/
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' /source/requirements.txt)" \
    && pip install --requirement /source/requirements.txt

COPY pyproject.toml README.md LICENSE /source/
COPY cnercoref_core /source/cnercoref_core
COPY app /source/app
COPY pages /source/pages
COPY assets /source/assets
RUN pip install --no-deps /source \
    && useradd --create-home --uid 1000 cnercoref \
    && install --directory --owner cnercoref /workspace

USER cnercoref
WORKDIR /workspace
VOLUME /workspace
EXPOSE 8501
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]

# Off loopback the dashboard is read-only. Add --writable after the image's name to allow uploads.
ENTRYPOINT ["cnercoref", "serve", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
