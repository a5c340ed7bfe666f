package dev.dwell.agent.hook;

import dev.dwell.agent.hook.actors.ActorHook;
import dev.dwell.agent.hook.executor.ExecutorHook;
import dev.dwell.agent.hook.executor.ForkJoinHook;
import dev.dwell.agent.hook.executor.FutureHook;
import dev.dwell.agent.hook.executor.JbossExecutorHook;
import dev.dwell.agent.hook.executor.ThreadHook;
import dev.dwell.agent.hook.gc.ExplicitGcHook;
import dev.dwell.agent.hook.grpc.GrpcClientHook;
import dev.dwell.agent.hook.grpc.GrpcServerHook;
import dev.dwell.agent.hook.httpclient.HttpClientHooks;
import dev.dwell.agent.hook.jaxrs.JaxRsHook;
import dev.dwell.agent.hook.jdbc.JdbcHook;
import dev.dwell.agent.hook.jdkserver.JdkHttpServerHook;
import dev.dwell.agent.hook.kafka.KafkaConsumerHook;
import dev.dwell.agent.hook.kafka.KafkaProducerHook;
import dev.dwell.agent.hook.kotlin.CoroutineHook;
import dev.dwell.agent.hook.kotlin.KtorHook;
import dev.dwell.agent.hook.lock.StampedLockHook;
import dev.dwell.agent.hook.methods.MethodsHook;
import dev.dwell.agent.hook.netty.EventLoopHook;
import dev.dwell.agent.hook.netty.NettyServerHook;
import dev.dwell.agent.hook.r2dbc.R2dbcHook;
import dev.dwell.agent.hook.reactor.ReactorHook;
import dev.dwell.agent.hook.reactor.WebFluxHook;
import dev.dwell.agent.hook.redis.RedisHook;
import dev.dwell.agent.hook.serverqueue.ServerQueueHook;
import dev.dwell.agent.hook.servlet.ServletHook;
import dev.dwell.agent.hook.spring.ScheduledHook;
import dev.dwell.agent.hook.spring.SpringMvcHook;
import dev.dwell.agent.hook.vertx.VertxHook;
import dev.dwell.agent.hook.virtual.VirtualThreadHook;
import dev.dwell.agent.request.RequestTracker;
import java.util.List;
import java.util.Locale;

/** Every hook, with the classes that it wants a look at. */
enum HookKind {
    SERVLET(true, "*Servlet", "*FilterChain"),
    SPRING_MVC(false, "org/springframework/web/servlet/DispatcherServlet"),
    JAX_RS(
            false,
            "org/glassfish/jersey/server/model/ResourceMethodInvoker",
            "org/jboss/resteasy/core/ResourceMethodInvoker",
            "org/jboss/resteasy/core/ResourceLocatorInvoker"),
    JDK_HTTP_SERVER(
            true,
            "com/sun/net/httpserver/Filter$Chain",
            "sun/net/httpserver/HttpExchangeImpl",
            "sun/net/httpserver/HttpsExchangeImpl"),
    GRPC(
            true,
            "*io/grpc/ServerCallHandler",
            "io/grpc/internal/ServerCallImpl",
            "io/grpc/internal/ServerCallImpl$ServerStreamListenerImpl",
            "io/grpc/internal/ClientCallImpl"),
    KAFKA(
            true,
            "org/apache/kafka/clients/consumer/KafkaConsumer",
            "org/apache/kafka/clients/consumer/ConsumerRecords$ConcatenatedIterable$1",
            "org/apache/kafka/clients/producer/KafkaProducer",
            "org/apache/kafka/clients/producer/KafkaProducer$AppendCallbacks",
            "org/springframework/kafka/listener/KafkaMessageListenerContainer$ListenerConsumer"),
    SCHEDULED(true, "org/springframework/scheduling/support/ScheduledMethodRunnable"),
    METHODS(true),
    JDBC(false, "*Statement", "*Connection", "*DataSource"),
    HTTP_CLIENT(
            false,
            "sun/net/www/protocol/http/HttpURLConnection",
            "sun/net/www/protocol/https/AbstractDelegateHttpsURLConnection",
            "jdk/internal/net/http/HttpClientImpl",
            "org/apache/hc/client5/http/impl/classic/InternalHttpClient",
            "org/apache/hc/client5/http/impl/classic/MinimalHttpClient",
            "reactor/netty/http/client/HttpClientConnect$HttpObserver",
            "reactor/core/publisher/MonoCreate$Default*",
            // In two parts, or the build would rename it along with the agent's own copy.
            "ok".concat("http3/internal/connection/RealCall")),
    REDIS(
            false,
            "redis/clients/jedis/Connection",
            "redis/clients/jedis/util/Pool",
            "io/lettuce/core/RedisChannelHandler"),
    R2DBC(false, "*io/r2dbc/"),
    EXECUTOR(
            false,
            "java/util/concurrent/ThreadPoolExecutor",
            "java/util/concurrent/ScheduledThreadPoolExecutor",
            "java/util/concurrent/ForkJoinPool",
            "java/util/concurrent/ForkJoinPool$WorkQueue",
            "java/util/concurrent/ForkJoinTask",
            "java/util/concurrent/CompletableFuture",
            "java/util/concurrent/CompletableFuture$Uni*",
            "java/util/concurrent/CompletableFuture$Bi*",
            "java/util/concurrent/CompletableFuture$Or*",
            "org/apache/tomcat/util/threads/ThreadPoolExecutor",
            "org/jboss/threads/EnhancedQueueExecutor",
            "org/jboss/threads/EnhancedQueueExecutor$Task"),
    THREADS(false, "java/lang/Thread", "java/lang/VirtualThread", "*java/lang/Thread"),
    VIRTUAL_THREADS(false, "java/lang/VirtualThread"),
    STAMPED_LOCK(false, "java/util/concurrent/locks/StampedLock"),
    EXPLICIT_GC(false, "java/lang/System"),
    SERVER_QUEUE(
            false,
            "org/apache/tomcat/util/net/SocketProcessorBase",
            "org/eclipse/jetty/util/thread/QueuedThreadPool",
            "io/undertow/server/HttpServerExchange",
            "io/undertow/server/Connectors",
            "sun/net/httpserver/ServerImpl$Exchange",
            "io/grpc/internal/ServerImpl$ServerTransportListenerImpl$1HandleServerCall"),
    NETTY(
            true,
            "io/netty/util/concurrent/SingleThreadEventExecutor",
            "io/netty/util/concurrent/AbstractEventExecutor",
            "io/netty/util/concurrent/AbstractScheduledEventExecutor",
            "io/netty/util/concurrent/ScheduledFutureTask",
            "io/netty/channel/SingleThreadEventLoop",
            "io/netty/channel/DefaultChannelPipeline",
            "io/netty/channel/AbstractChannelHandlerContext",
            "io/netty/handler/codec/http/HttpObjectEncoder",
            "io/netty/handler/codec/http2/DefaultHttp2ConnectionDecoder$FrameReadListener",
            "io/netty/handler/codec/http2/DefaultHttp2ConnectionEncoder",
            "io/netty/handler/codec/http2/DefaultHttp2Connection$DefaultStream"),
    REACTOR(
            false,
            "reactor/core/publisher/MonoCreate$Default*",
            "reactor/core/publisher/FluxCreate$*",
            "reactor/pool/AbstractPool$Borrower",
            "reactor/netty/internal/shaded/reactor/pool/AbstractPool$Borrower",
            "reactor/netty/channel/FluxReceive"),
    WEBFLUX(false, "org/springframework/web/reactive/DispatcherHandler"),
    VERTX(
            false,
            "io/vertx/core/impl/ContextBase",
            "io/vertx/core/impl/ContextInternal",
            "io/vertx/core/impl/DuplicatedContext",
            "io/vertx/core/impl/TaskQueue",
            "io/vertx/core/impl/WorkerTask",
            "io/vertx/ext/web/impl/RouteState",
            "org/jboss/resteasy/reactive/server/core/ResteasyReactiveRequestContext"),
    COROUTINES(
            false,
            "kotlin/coroutines/jvm/internal/SuspendLambda",
            "kotlin/coroutines/jvm/internal/BaseContinuationImpl",
            "kotlinx/coroutines/AbstractCoroutine",
            "kotlinx/coroutines/DispatchedTask",
            "kotlinx/coroutines/EventLoopImplBase",
            "*CoroutineDispatcher"),
    KTOR(false, "io/ktor/server/routing/RoutingRoot", "io/ktor/server/routing/Routing"),
    ACTORS(
            false,
            "org/apache/pekko/dispatch/Dispatcher",
            "org/apache/pekko/actor/ActorCell",
            "akka/dispatch/Dispatcher",
            "akka/actor/ActorCell");

    final boolean findsRequests;

    /** A class's name; before a star, its start; after one, a part of it, of its superclass's or of an interface's. */
    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    final List<String> classes;

    HookKind(boolean findsRequests, String... classes) {
        this.findsRequests = findsRequests;
        this.classes = List.of(classes);
    }

    /** Its name in {@code dwell.hooks}. */
    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Hook create(Work work, Reflection reflection, MethodPatterns methods) {
        RequestTracker tracker = work.tracker;
        switch (this) {
            case SERVLET:
                return new ServletHook(tracker, reflection);
            case SPRING_MVC:
                return new SpringMvcHook(tracker);
            case JAX_RS:
                return new JaxRsHook(tracker, reflection);
            case JDK_HTTP_SERVER:
                return new JdkHttpServerHook(work);
            case GRPC:
                return Hook.all(new GrpcServerHook(work, reflection), new GrpcClientHook(work, reflection));
            case KAFKA:
                return Hook.all(new KafkaConsumerHook(tracker, reflection), new KafkaProducerHook(work, reflection));
            case SCHEDULED:
                return new ScheduledHook(tracker, reflection);
            case METHODS:
                return new MethodsHook(tracker, methods);
            case JDBC:
                return new JdbcHook(tracker.calls());
            case HTTP_CLIENT:
                return new HttpClientHooks(work, reflection);
            case REDIS:
                return new RedisHook(tracker.calls(), reflection);
            case EXECUTOR:
                return Hook.all(
                        new ExecutorHook(work, reflection),
                        new ForkJoinHook(work, reflection),
                        new FutureHook(work),
                        new JbossExecutorHook(work, reflection));
            case R2DBC:
                return new R2dbcHook(work, reflection);
            case THREADS:
                return new ThreadHook(work);
            case VIRTUAL_THREADS:
                return new VirtualThreadHook(work, reflection);
            case STAMPED_LOCK:
                return new StampedLockHook(work);
            case EXPLICIT_GC:
                return new ExplicitGcHook(work.collections);
            case SERVER_QUEUE:
                return new ServerQueueHook(tracker);
            case NETTY:
                EventLoopHook loops = new EventLoopHook(work, reflection);
                return Hook.all(loops, new NettyServerHook(work, loops, reflection));
            case REACTOR:
                return new ReactorHook(work, reflection);
            case WEBFLUX:
                return new WebFluxHook(tracker, reflection);
            case VERTX:
                return new VertxHook(work, reflection);
            case COROUTINES:
                return new CoroutineHook(work, reflection);
            case KTOR:
                return new KtorHook(tracker);
            case ACTORS:
                return new ActorHook(work, reflection);
        }
        throw new AssertionError(this);
    }
}
