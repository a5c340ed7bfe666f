package dev.dwell.agent.hook.netty;

import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.pool.EventLoop;
import dev.dwell.agent.request.Ticker;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Knows each accepted connection, and how long its bytes lay in the kernel while its loop was blocked. The native
 * transports can ask the kernel afterwards. With NIO the watchdog looks for unread bytes while the block lasts.
 */
final class Connections {
    /** The kernel counts in ticks of up to 10 ms. */
    private static final long KERNEL_TICK_MILLIS = 10;

    private static final long RECENT_NANOS = 200_000_000;

    private final WeakTable<Connection> byChannel;
    private final TypeTest tellsArrival =
            new TypeTest("io.netty.channel.epoll.EpollSocketChannel", "io.netty.channel.uring.IoUringSocketChannel");
    private final TypeTest nio = new TypeTest("io.netty.channel.socket.nio.NioSocketChannel");
    private final TypeTest serverChannel = new TypeTest("io.netty.channel.ServerChannel");
    private final Member parent;
    private final Member tcpInfo;
    private final Member sinceLastData;
    private final Member javaChannel;
    private final Member descriptor;
    private final Member eventLoop;
    private final Member loopThread;

    Connections(Work work, Reflection reflection) {
        byChannel = work.newWeakTable(1 << 16);
        parent = reflection.method("parent");
        tcpInfo = reflection.method("tcpInfo");
        sinceLastData = reflection.method("lastDataRecv");
        javaChannel = reflection.field("ch");
        descriptor = reflection.field("fd");
        eventLoop = reflection.method("eventLoop");
        loopThread = reflection.field("thread");
    }

    @Nullable
    Connection find(@Nullable Object channel) {
        return channel == null ? null : byChannel.get(channel);
    }

    /** What a listener reads are the channels that it has accepted. */
    boolean isListener(@Nullable Object channel) {
        return serverChannel.matches(channel);
    }

    /** Null for a channel that no server accepted, such as a client's or one stream's. */
    @Nullable
    Connection of(@Nullable Object channel) throws IllegalAccessException {
        Connection connection = find(channel);
        if (connection == null && channel != null && isListener(parent.read(channel))) {
            connection = new Connection();
            byChannel.add(channel, connection);
        }
        return connection;
    }

    void closed(@Nullable Object channel) {
        Connection connection = channel == null ? null : byChannel.remove(channel);
        if (connection != null) {
            connection.closeAll();
        }
    }

    /** Called as a loop begins to hand on what it has read. */
    void reading(@Nullable Object channel, @Nullable EventLoop loop) throws IllegalAccessException {
        Connection connection = find(channel);
        if (connection == null) {
            return;
        }
        long unreadSince = connection.unreadSince;
        connection.waitedNanos = unreadSince == 0 ? 0 : Ticker.now() - unreadSince;
        if (unreadSince != 0) {
            connection.unreadSince = 0;
        }
        // A new connection may have waited for a blocked loop to accept it.
        boolean mayHaveWaited = !connection.wasRead
                || (loop != null && loop.lastBlocked != 0 && Ticker.now() - loop.lastBlocked < RECENT_NANOS);
        connection.wasRead = true;
        if (mayHaveWaited && tellsArrival.matches(channel)) {
            long millis = sinceLastData.number(tcpInfo.read(channel));
            connection.waitedNanos = millis > KERNEL_TICK_MILLIS ? TimeUnit.MILLISECONDS.toNanos(millis) : 0;
        }
    }

    /** For the watchdog. A blocked loop can close none of its channels meanwhile. */
    void lookForUnread(EventLoop loop) {
        byChannel.forEach((channel, connection) -> {
            try {
                if (connection.unreadSince == 0
                        && nio.matches(channel)
                        && loopThread.read(eventLoop.read(channel)) == loop.thread
                        && hasUnread(channel)) {
                    connection.unreadSince = Ticker.now();
                }
            } catch (IOException | IllegalAccessException e) {
                // It has been closed.
            }
        });
    }

    /** The stream gets a copy of the descriptor, since it would stay attached to the channel's own. It is never closed. */
    private boolean hasUnread(Object channel) throws IllegalAccessException, IOException {
        FileDescriptor copy = new FileDescriptor();
        descriptor.write(copy, descriptor.number(descriptor.read(javaChannel.read(channel))));
        return new FileInputStream(copy).available() > 0;
    }
}
