"""Leases five keys and claims one. docs/kgs.md says how to generate the modules that it imports."""

import os

import grpc
from keywell.kgs.v1 import kgs_pb2, kgs_pb2_grpc

auth = [("authorization", "Bearer " + os.environ["KGS_TOKEN"])]

with grpc.insecure_channel(os.environ.get("KGS_ADDRESS", "127.0.0.1:50051")) as channel:
    kgs = kgs_pb2_grpc.KeyServiceStub(channel)

    lease = kgs_pb2.LeaseKeysRequest(count=5)
    print(*kgs.LeaseKeys(lease, metadata=auth, timeout=5).keys, sep="\n")

    claim = kgs_pb2.ClaimKeysRequest(keys=["spring-sale"], holder="marketing")
    for result in kgs.ClaimKeys(claim, metadata=auth, timeout=5).results:
        print(result.key, kgs_pb2.ClaimOutcome.Name(result.outcome))
