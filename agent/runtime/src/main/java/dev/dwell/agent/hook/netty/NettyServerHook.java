package dev.dwell.agent.hook.netty;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.netty.Connection.Exchange;
import dev.dwell.agent.pool.EventLoop;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.api.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request lasts from the moment that a codec has its headers until the last of its answer is encoded. It is on the
 * loop's thread while its messages go down the pipeline.
 */
public final class NettyServerHook implements Hook {
    private static final String HTTP = "io.netty.handler.codec.http.";
    private static final int SWITCHING_PROTOCOLS = 101;
    private static final int FIRST_FINAL_STATUS = 200;
    private static final int MAX_PIPELINED = 128;

    private final RequestTracker tracker;
    private final Work work;
    private final EventLoopHook loops;
    private final Connections connections;
    private final TypeTest message = new TypeTest(HTTP + "HttpObject");
    private final TypeTest request = new TypeTest(HTTP + "HttpRequest");
    private final TypeTest response = new TypeTest(HTTP + "HttpResponse");
    private final TypeTest last = new TypeTest(HTTP + "LastHttpContent");
    private final TypeTest decoder = new TypeTest(HTTP + "HttpRequestDecoder", HTTP + "HttpServerCodec");
    private final TypeTest anyChannel = new TypeTest("io.netty.channel.Channel");
    private final TypeTest streamFrame = new TypeTest("io.netty.handler.codec.http2.Http2StreamFrame");
    private final TypeTest streamChannel = new TypeTest("io.netty.handler.codec.http2.Http2StreamChannel");
    private final WeakTable<Connection> byHttp2Connection;
    private final Member channel;
    private final Member outer;
    private final Member parent;
    private final Member handler;
    private final Member method;
    private final Member uri;
    private final Member path;
    private final Member headers;
    private final Member header;
    private final Member status;
    private final Member code;
    private final Member stream;
    private final Member id;
    private final Member http2Connection;
    private final Member http2Header;
    private final Map<String, Advice<?>> advices;

    public NettyServerHook(Work work, EventLoopHook loops, Reflection reflection) {
        byHttp2Connection = work.newWeakTable(1 << 14);
        this.work = work;
        this.tracker = work.tracker;
        this.loops = loops;
        connections = new Connections(work, reflection);
        channel = reflection.method("channel");
        outer = reflection.field("this$0");
        parent = reflection.method("parent");
        handler = reflection.method("handler");
        method = reflection.method("method");
        uri = reflection.method("uri");
        path = reflection.method("path");
        headers = reflection.method("headers");
        header = reflection.methodTaking("get", String.class);
        http2Header = reflection.methodTaking("get", Object.class);
        status = reflection.method("status");
        code = reflection.method("code");
        stream = reflection.method("stream");
        id = reflection.method("id");
        http2Connection = reflection.method("connection");
        advices = Map.of(
                "DefaultChannelPipeline.fireChannelRead",
                new Advice<>(
                        (pipeline, read, none) -> reading(channel.read(pipeline), read),
                        (run, result, thrown) -> run.end()),
                "DefaultChannelPipeline.fireChannelInactive",
                Advice.before((pipeline, a, b) -> connections.closed(channel.read(pipeline))),
                "AbstractChannelHandlerContext.fireChannelRead",
                Advice.staying((context, read, none) -> message.matches(read) ? decoded(context, read) : null),
                "HttpObjectEncoder.encode",
                Advice.before((self, context, written) -> encoding(context, written)),
                "DefaultHttp2ConnectionDecoder$FrameReadListener.onHeadersRead",
                Advice.staying((self, all, none) -> headersRead(self, (Object[]) all))
                        .withAllArguments(),
                "DefaultHttp2ConnectionDecoder$FrameReadListener.onDataRead",
                Advice.staying((self, all, none) -> attach(exchange((Object[]) all)))
                        .withAllArguments(),
                "DefaultHttp2ConnectionEncoder.writeHeaders0",
                Advice.before((self, all, none) -> headersWritten(self, (Object[]) all))
                        .withAllArguments(),
                "DefaultHttp2Connection$DefaultStream.closeLocalSide",
                Advice.before((self, a, b) -> streamClosed(self)),
                "DefaultHttp2Connection$DefaultStream.close",
                Advice.before((self, a, b) -> streamClosed(self)));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String name, String descriptor) {
        // The shorter form of onHeadersRead calls the longer.
        return name.equals("onHeadersRead") && !descriptor.contains(";ISZ")
                ? null
                : advices.get(className.substring(className.lastIndexOf('/') + 1) + "." + name);
    }

    private void accepted(Object accepted) throws IllegalAccessException {
        if (anyChannel.matches(accepted) && connections.of(accepted) != null) {
            for (EventLoop loop : work.pools.loops()) {
                if (loop.whileBlocked == null) {
                    loop.whileBlocked = () -> connections.lookForUnread(loop);
                }
            }
        }
    }

    /** Where each stream has a channel of its own, its frames may be handed on later than they were read. */
    private EventLoopHook.Running reading(@Nullable Object from, Object read) throws IllegalAccessException {
        if (streamFrame.matches(read) && streamChannel.matches(from)) {
            Connection connection = connections.find(parent.read(from));
            Scope stay = connection == null ? null : attach(connection.byStream.get(id.number(stream.read(from))));
            return new EventLoopHook.Running(loops.enter(), stay);
        }
        if (connections.isListener(from)) {
            accepted(read);
        } else {
            connections.reading(from, loops.current());
        }
        return new EventLoopHook.Running(loops.enter(), null);
    }

    private @Nullable Scope decoded(Object context, Object read) throws IllegalAccessException {
        Connection connection = decoder.matches(handler.read(context)) ? connections.of(channel.read(context)) : null;
        if (connection == null || !request.matches(read)) {
            return connection == null ? null : attach(connection.inOrder.peekLast());
        }
        if (connection.inOrder.size() >= MAX_PIPELINED) {
            connection.inOrder.remove().end();
        }
        String traceparent = header.text(headers.read(read), "traceparent");
        Exchange exchange = begin(connection, method.text(read), uri.text(read), traceparent);
        connection.inOrder.add(exchange);
        return exchange.found::leaveThread;
    }

    private Exchange begin(
            Connection connection, @Nullable String verb, @Nullable String target, @Nullable String traceparent) {
        Lane lane =
                tracker.arrived(connection.waitedNanos, Thread.currentThread().getName());
        Exchange exchange = new Exchange(tracker.foundHttp(verb, target).trace(traceparent));
        lane.forgetArrival();
        return exchange;
    }

    private void encoding(Object context, Object written) throws IllegalAccessException {
        Connection connection = message.matches(written) ? connections.find(channel.read(context)) : null;
        Exchange exchange = connection == null ? null : connection.inOrder.peek();
        if (connection == null || exchange == null) {
            return;
        }
        if (response.matches(written)) {
            exchange.answered(code.number(status.read(written)), header.text(headers.read(written), "content-type"));
            if (exchange.status == SWITCHING_PROTOCOLS) {
                connection.inOrder.remove();
                if ("h2c".equals(header.text(headers.read(written), "upgrade"))) {
                    connection.byStream.put(1, exchange); // Its answer follows on the first stream.
                } else {
                    exchange.end();
                }
            }
        }
        if (last.matches(written) && exchange.status >= FIRST_FINAL_STATUS) {
            connection.inOrder.remove().end();
        }
    }

    private @Nullable Scope headersRead(Object listener, Object[] arguments) throws IllegalAccessException {
        Connection connection = connections.of(channel.read(arguments[0]));
        Object sent = arguments[2];
        String verb = connection == null ? null : method.text(sent);
        // Trailers have no method, and gRPC has a hook of its own.
        if (connection == null
                || verb == null
                || String.valueOf(http2Header.text(sent, "content-type")).startsWith("application/grpc")) {
            return attach(exchange(arguments));
        }
        remember(http2Connection.read(outer.read(listener)), connection);
        Exchange exchange = begin(connection, verb, path.text(sent), http2Header.text(sent, "traceparent"));
        connection.byStream.put((Integer) arguments[1], exchange);
        return exchange.found::leaveThread;
    }

    private void headersWritten(Object encoder, Object[] arguments) throws IllegalAccessException {
        Exchange exchange = exchange(arguments);
        String answer = exchange == null ? null : status.text(arguments[2]);
        if (exchange != null && answer != null && answer.chars().allMatch(Character::isDigit)) {
            remember(http2Connection.read(encoder), connections.find(channel.read(arguments[0])));
            exchange.answered(Integer.parseInt(answer), http2Header.text(arguments[2], "content-type"));
        }
    }

    private void remember(@Nullable Object http2, @Nullable Connection connection) {
        if (http2 != null && connection != null && byHttp2Connection.get(http2) == null) {
            byHttp2Connection.add(http2, connection);
        }
    }

    private void streamClosed(Object closed) throws IllegalAccessException {
        Object http2 = outer.read(closed);
        Connection connection = http2 == null ? null : byHttp2Connection.get(http2);
        Exchange exchange = connection == null ? null : connection.byStream.remove(id.number(closed));
        if (exchange != null) {
            exchange.end();
        }
    }

    /** The arguments begin with a handler's context and a stream's id. */
    private @Nullable Exchange exchange(Object[] arguments) throws IllegalAccessException {
        Connection connection = connections.find(channel.read(arguments[0]));
        return connection == null ? null : connection.byStream.get(arguments[1]);
    }

    private static @Nullable Scope attach(@Nullable Exchange exchange) {
        return exchange == null ? null : exchange.found.attach();
    }
}
