package dev.dwell.server.http;

import com.linecorp.armeria.common.grpc.GrpcSerializationFormats;
import com.linecorp.armeria.server.grpc.GrpcService;
import dev.dwell.core.BadInputException;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.PushReply;
import dev.dwell.server.ingest.Ingest;
import dev.dwell.server.ingest.OtlpPush;
import dev.dwell.server.store.UnavailableException;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The gRPC services. Messages pass as bytes, so that parsing happens off the event loop and fails in our own words. */
final class GrpcIngest {
    private static final String OTLP_METHOD =
            "opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export";

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream message) {
            try {
                return message.readAllBytes();
            } catch (IOException e) {
                throw new BadInputException("the message cannot be read: " + e.getMessage(), e);
            }
        }
    };

    private GrpcIngest() {}

    static GrpcService service(Ingest ingest) {
        return GrpcService.builder()
                .addService(
                        unary(Protocol.PUSH_METHOD, batch -> ingest.push(batch).thenApply(PushReply::toByteArray)))
                .addService(unary(
                        OTLP_METHOD,
                        export -> ingest.pushWrapped(export.length, () -> OtlpPush.wrap(export, "", ingest.clock()))
                                .thenApply(stored -> new byte[0])))
                .supportedSerializationFormats(GrpcSerializationFormats.PROTO)
                .maxRequestMessageLength(Protocol.MAX_BATCH_BYTES)
                .exceptionHandler((context, status, cause, metadata) ->
                        cause instanceof BadInputException || cause instanceof UnavailableException
                                ? Refusal.of(cause).toGrpc()
                                : status)
                .build();
    }

    private static ServerServiceDefinition unary(String name, Function<byte[], CompletableFuture<byte[]>> handler) {
        MethodDescriptor<byte[], byte[]> method = MethodDescriptor.newBuilder(BYTES, BYTES)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(name)
                .build();
        return ServerServiceDefinition.builder(name.substring(0, name.indexOf('/')))
                .addMethod(method, ServerCalls.asyncUnaryCall((message, replies) -> {
                    var unused = handler.apply(message).whenComplete((reply, error) -> {
                        if (error == null) {
                            replies.onNext(reply);
                            replies.onCompleted();
                        } else {
                            replies.onError(StatusProto.toStatusRuntimeException(
                                    Refusal.of(error).toStatusMessage()));
                        }
                    });
                }))
                .build();
    }
}
