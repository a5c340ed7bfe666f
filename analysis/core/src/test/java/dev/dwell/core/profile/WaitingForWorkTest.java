package dev.dwell.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.Units;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingForWorkTest {
    private static final String PARK = ";java.util.concurrent.locks.ReentrantLock.lock;jdk.internal.misc.Unsafe.park";

    @ParameterizedTest
    @CsvSource({
        "app.Carrier.serve;java.net.ServerSocket.accept;sun.nio.ch.NioSocketImpl.accept,,false",
        "org.eclipse.jetty.server.ServerConnector.accept;sun.nio.ch.ServerSocketChannelImpl.accept,,false",
        "app.Loop.run;sun.nio.ch.SelectorImpl.select;sun.nio.ch.SelectorImpl.lockAndDoSelect,,false",
        "app.Worker.run;java.util.concurrent.LinkedBlockingQueue.take,,false",
        "app.Worker.run;java.util.concurrent.LinkedBlockingDeque.pollFirst,,false",
        "java.util.concurrent.ThreadPoolExecutor.getTask;org.apache.tomcat.util.threads.TaskQueue.take;java.util.concurrent.LinkedBlockingQueue.take,,false",
        "app.Worker.run;java.util.concurrent.Semaphore.acquire,,false",
        "app.Orders.place;java.util.concurrent.Semaphore.acquire,POST /orders,true",
        "app.Orders.place;java.util.concurrent.LinkedBlockingQueue.put,,true",
        "app.Visitor.accept,,true",
        "java.net.ServerSocket.accept;app.Factory.createSocket,,true",
        "app.Orders.place;java.net.Socket$SocketOutputStream.write;sun.nio.ch.NioSocketImpl.write,,true"
    })
    void onlyAThreadWithWorkIsHeldUp(String stack, String request, boolean contention) {
        ProfileBuilder lock =
                ProfileBuilder.summing(new Signal(Signal.LOCK, Units.NANOSECONDS, "test"), new Stacks.Builder());
        lock.add(
                Arrays.stream((stack + PARK).split(";")).map(Frame::java).toList(),
                Context.NONE.withRequest(request == null ? "" : request, "", Map.of()),
                7,
                1);

        assertThat(WaitingForWork.removeFrom(lock.build()).totalWeight()).isEqualTo(contention ? 7 : 0);
    }
}
