package com.acme.grpc;

import com.acme.store.Stock;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The service {@code acme.Stock}, whose messages are plain text. */
final class StockService {
    static final MethodDescriptor<String, String> LOOK = method("Look", MethodType.UNARY);
    static final MethodDescriptor<String, String> RECOUNT = method("Recount", MethodType.UNARY);
    static final MethodDescriptor<String, String> FIND = method("Find", MethodType.UNARY);
    static final MethodDescriptor<String, String> RESERVE = method("Reserve", MethodType.UNARY);
    static final MethodDescriptor<String, String> BREAK = method("Break", MethodType.UNARY);
    static final MethodDescriptor<String, String> WATCH = method("Watch", MethodType.SERVER_STREAMING);

    private final Stock stock = new Stock();

    ServerServiceDefinition definition() {
        return ServerServiceDefinition.builder("acme.Stock")
                .addMethod(LOOK, ServerCalls.asyncUnaryCall(this::look))
                .addMethod(RECOUNT, ServerCalls.asyncUnaryCall(this::recount))
                .addMethod(
                        FIND,
                        ServerCalls.asyncUnaryCall((item, answer) -> answer.onError(Status.NOT_FOUND.asException())))
                .addMethod(
                        RESERVE,
                        ServerCalls.asyncUnaryCall((item, answer) -> answer.onError(Status.UNAVAILABLE.asException())))
                .addMethod(BREAK, ServerCalls.asyncUnaryCall((item, answer) -> {
                    throw new IllegalStateException("broken on purpose");
                }))
                .addMethod(WATCH, ServerCalls.asyncServerStreamingCall(this::watch))
                .build();
    }

    private void look(String item, StreamObserver<String> answer) {
        stock.look(item);
        answer.onNext(item);
        answer.onCompleted();
    }

    private void recount(String item, StreamObserver<String> answer) {
        stock.recount();
        answer.onNext(item);
        answer.onCompleted();
    }

    private void watch(String item, StreamObserver<String> answers) {
        for (int i = 0; i < 3; i++) {
            stock.look(item);
            answers.onNext(item);
        }
        answers.onCompleted();
    }

    private static MethodDescriptor<String, String> method(String name, MethodType type) {
        return MethodDescriptor.newBuilder(new Text(), new Text())
                .setFullMethodName("acme.Stock/" + name)
                .setType(type)
                .build();
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
            try {
                return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
