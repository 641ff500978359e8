# docker build -t hadley . && docker run --rm -it --network host -v "$PWD:/data" hadley drive --no-browser
FROM debian:12 AS build
COPY . /source
RUN /source/run --setup && apt-get install -y --no-install-recommends dpkg-dev file && cd /source/build && cpack

FROM debian:12
COPY --from=build /source/build/hadley_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates /tmp/hadley_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
WORKDIR /data
ENTRYPOINT ["hadley"]
