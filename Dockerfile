# docker build -t ackbridge .
# docker build -t ackbridge-sdk --target sdk .     with a compiler, for your own plugins: see docs/install.md
ARG BASE=debian:13-slim

FROM $BASE AS build
WORKDIR /src
COPY scripts/debian.sh scripts/
COPY packaging/debian-build.txt packaging/
RUN bash -ec 'source scripts/debian.sh; install_listed packaging/debian-build.txt; unpack_pfr /opt/include'
COPY . .
ENV CCACHE_DIR=/ccache CCACHE_BASEDIR=/src CCACHE_NOHASHDIR=1
RUN --mount=type=cache,target=/ccache \
    cmake -S . -B build -G Ninja -DBUILD_TESTING=OFF -DCMAKE_INCLUDE_PATH=/opt/include \
      -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache && \
    cmake --build build --parallel "$(nproc)" --target product && \
    scripts/package.sh build /packages deb

FROM $BASE AS installed
RUN --mount=type=bind,from=build,source=/packages,target=/packages \
    apt-get update -qq && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ca-certificates /packages/*.deb && \
    apt-get clean && rm -rf /var/lib/apt/lists/*

FROM installed AS sdk
RUN apt-get update -qq && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends cmake g++ make && \
    apt-get clean && rm -rf /var/lib/apt/lists/*
WORKDIR /src

FROM installed
RUN useradd --system --uid 999 --user-group --no-create-home ackbridge
COPY packaging/container.yaml /etc/ackbridge/ackbridge.yaml
USER 999:999
ENV ACKBRIDGE_CONFIG=/etc/ackbridge
EXPOSE 6632 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["ackbridge", "status", "--ready"]
ENTRYPOINT ["ackbridge"]
CMD ["run"]
