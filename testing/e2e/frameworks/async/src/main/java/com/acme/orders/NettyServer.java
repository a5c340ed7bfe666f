package com.acme.orders;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** HTTP/1.1 on bare Netty, with one loop that accepts and one that serves. */
final class NettyServer extends SimpleChannelInboundHandler<FullHttpRequest> {
    record Answer(int status, Object body) {}

    private final Function<FullHttpRequest, CompletionStage<Answer>> handler;

    private NettyServer(Function<FullHttpRequest, CompletionStage<Answer>> handler) {
        this.handler = handler;
    }

    /** Returns the port. */
    @SuppressWarnings("deprecation") // Netty 4.1 has no other groups.
    static int start(Function<FullHttpRequest, CompletionStage<Answer>> handler) {
        ServerBootstrap server = Epoll.isAvailable()
                ? new ServerBootstrap()
                        .group(new EpollEventLoopGroup(1), new EpollEventLoopGroup(1))
                        .channel(EpollServerSocketChannel.class)
                : new ServerBootstrap()
                        .group(new NioEventLoopGroup(1), new NioEventLoopGroup(1))
                        .channel(NioServerSocketChannel.class);
        server.childHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline()
                        .addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new NettyServer(handler));
            }
        });
        Channel listener = server.bind("127.0.0.1", 0).syncUninterruptibly().channel();
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        var unused = handler.apply(request)
                .exceptionally(failure -> new Answer(500, failure))
                .thenAccept(answer -> {
                    var unusedToo = context.writeAndFlush(response(answer), context.voidPromise());
                });
    }

    private static FullHttpResponse response(Answer answer) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(answer.status()),
                Unpooled.copiedBuffer(answer.body().toString(), StandardCharsets.UTF_8));
        HttpUtil.setContentLength(response, response.content().readableBytes());
        return response;
    }
}
