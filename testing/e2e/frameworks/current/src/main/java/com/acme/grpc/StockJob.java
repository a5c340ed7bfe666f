package com.acme.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Starts the server, and calls each of its methods. The argument is the {@code traceparent} for {@code Recount}. */
public final class StockJob {
    private final Channel channel;

    private StockJob(Channel channel) {
        this.channel = channel;
    }

    public static void main(String[] arguments) throws IOException, ExecutionException, InterruptedException {
        ExecutorService handlers = Executors.newCachedThreadPool();
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .executor(handlers)
                .addService(new StockService().definition())
                .build()
                .start();
        ManagedChannel channel = NettyChannelBuilder.forAddress("127.0.0.1", server.getPort())
                .usePlaintext()
                .build();
        new StockJob(channel).run(arguments[0]);
        channel.shutdown();
        server.shutdown().awaitTermination();
        handlers.shutdown();
        handlers.awaitTermination(3, TimeUnit.MINUTES);
    }

    private void run(String traceparent) throws ExecutionException, InterruptedException {
        call(channel, StockService.LOOK);
        ClientCalls.futureUnaryCall(channel.newCall(StockService.LOOK, CallOptions.DEFAULT), "message-secret")
                .get();
        ClientCalls.blockingServerStreamingCall(channel, StockService.WATCH, CallOptions.DEFAULT, "message-secret")
                .forEachRemaining(item -> {});
        for (MethodDescriptor<String, String> failing :
                List.of(StockService.FIND, StockService.RESERVE, StockService.BREAK)) {
            call(channel, failing);
        }
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER), traceparent);
        call(
                ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
                StockService.RECOUNT);
    }

    private static void call(Channel channel, MethodDescriptor<String, String> method) {
        try {
            ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, "message-secret");
        } catch (StatusRuntimeException e) {
            System.out.println(e.getStatus().getCode());
        }
    }
}
