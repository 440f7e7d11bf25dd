# One image for the coordinator and the workers, so that they have the same solvers and floating-point behaviour.
FROM node:22-bookworm AS build
WORKDIR /source
COPY . .
RUN scripts/setup && npm pack --pack-destination /tmp
WORKDIR /opt/sweeplab
RUN npm init --yes >/dev/null && npm install --no-audit --no-fund /tmp/sweeplab-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/sweeplab /opt/sweeplab
RUN install --directory --owner node --group node /data
ENV PATH=/opt/sweeplab/node_modules/.bin:$PATH
USER node
WORKDIR /data
ENTRYPOINT ["sweeplab"]
CMD ["--help"]
