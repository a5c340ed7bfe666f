package dev.dwell.agent.hook;

import dev.dwell.agent.hook.executor.ExecutorHook;
import dev.dwell.agent.hook.grpc.GrpcClientHook;
import dev.dwell.agent.hook.grpc.GrpcServerHook;
import dev.dwell.agent.hook.httpclient.HttpClientHooks;
import dev.dwell.agent.hook.jaxrs.JaxRsHook;
import dev.dwell.agent.hook.jdbc.JdbcHook;
import dev.dwell.agent.hook.jdkserver.JdkHttpServerHook;
import dev.dwell.agent.hook.kafka.KafkaConsumerHook;
import dev.dwell.agent.hook.kafka.KafkaProducerHook;
import dev.dwell.agent.hook.methods.MethodsHook;
import dev.dwell.agent.hook.redis.RedisHook;
import dev.dwell.agent.hook.servlet.ServletHook;
import dev.dwell.agent.hook.spring.ScheduledHook;
import dev.dwell.agent.hook.spring.SpringMvcHook;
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
            // In two parts, or the build would rename it along with the agent's own copy.
            "ok".concat("http3/internal/connection/RealCall")),
    REDIS(
            false,
            "redis/clients/jedis/Connection",
            "redis/clients/jedis/util/Pool",
            "io/lettuce/core/RedisChannelHandler"),
    EXECUTOR(false, "java/util/concurrent/ThreadPoolExecutor");

    final boolean findsRequests;

    /** A class's name; or, after a star, a part of its own name, its superclass's or one of its interfaces'. */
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

    Hook create(RequestTracker tracker, Reflection reflection, MethodPatterns methods) {
        switch (this) {
            case SERVLET:
                return new ServletHook(tracker, reflection);
            case SPRING_MVC:
                return new SpringMvcHook(tracker, reflection);
            case JAX_RS:
                return new JaxRsHook(tracker, reflection);
            case JDK_HTTP_SERVER:
                return new JdkHttpServerHook(tracker);
            case GRPC:
                return Hook.all(
                        new GrpcServerHook(tracker, reflection), new GrpcClientHook(tracker.calls(), reflection));
            case KAFKA:
                return Hook.all(
                        new KafkaConsumerHook(tracker, reflection), new KafkaProducerHook(tracker.calls(), reflection));
            case SCHEDULED:
                return new ScheduledHook(tracker, reflection);
            case METHODS:
                return new MethodsHook(tracker, methods);
            case JDBC:
                return new JdbcHook(tracker.calls());
            case HTTP_CLIENT:
                return new HttpClientHooks(tracker.calls(), reflection);
            case REDIS:
                return new RedisHook(tracker.calls(), reflection);
            case EXECUTOR:
                return new ExecutorHook(tracker, reflection);
        }
        throw new AssertionError(this);
    }
}
