version: v2
clean: true
plugins:
  - local: protoc-gen-ts_proto
    out: libs/kgs-proto/src/generated
    # Types only, in the shape that @grpc/proto-loader gives with the options in services.ts.
    opt:
      - onlyTypes=true
      - snakeToCamel=false
      - stringEnums=true
      - enumsAsLiterals=true
      - unrecognizedEnum=false
      - useAsyncIterable=true
      - annotateFilesWithVersion=false
