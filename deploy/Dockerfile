# One image serves every service of compose.yaml. Build it from the checkout's top folder.
FROM python:3.11-slim

ARG EXTRAS=office,s3
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir "/source[postgres,$EXTRAS]"

ENV DAGSTER_HOME=/opt/dagster HOME=/tmp
# The services run as the owner of the project's folder, whoever that is.
RUN install --directory --mode=1777 /opt/dagster
COPY --chmod=644 deploy/dagster.yaml deploy/workspace.yaml /opt/dagster/

USER 1000:1000
WORKDIR /project
CMD ["corpusmap", "--help"]
