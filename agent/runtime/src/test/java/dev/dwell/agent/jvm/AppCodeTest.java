package dev.dwell.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AppCodeTest {
    @Test
    void aBootJarsOwnFolderIsTheApplicationWhateverItsPackage() {
        assertThat(AppCode.prefixes(
                        List.of(),
                        "org.springframework.samples.petclinic.App",
                        Map.of(
                                "jar:nested:/app.jar/!BOOT-INF/classes/!/",
                                List.of(
                                        "org.springframework.samples.petclinic.App",
                                        "org.springframework.samples.petclinic.vet.Vet"),
                                "jar:nested:/app.jar/!BOOT-INF/lib/thymeleaf.jar!/",
                                List.of("org.thymeleaf.Engine"))))
                .containsExactly("org.springframework.samples.petclinic.");
    }

    @Test
    void librariesShadedIntoTheMainJarAreNotTheApplication() {
        assertThat(AppCode.prefixes(
                        List.of(),
                        "com.acme.web.Main",
                        Map.of(
                                "file:/a.jar",
                                List.of("com.acme.web.Main", "com.acme.orders.Order", "com.zaxxer.Pool"))))
                .containsExactly("com.acme.orders.", "com.acme.web.");
    }

    @Test
    void aContainerIsNotTheApplicationThatItStarts() {
        assertThat(AppCode.prefixes(
                        List.of(),
                        "org.apache.catalina.startup.Bootstrap",
                        Map.of(
                                "file:/tomcat/bootstrap.jar", List.of("org.apache.catalina.startup.Bootstrap"),
                                "file:/tomcat/webapps/shop/WEB-INF/classes/", List.of("shop.Cart"))))
                .containsExactly("shop.");
    }

    @Test
    void jspPagesJoinTheApplicationButDoNotDefineIt() {
        String tomcat = "org.apache.catalina.startup.Bootstrap";
        Map<String, List<String>> pages = Map.of("file:/tomcat/work/shop/", List.of("org.apache.jsp.cart_jsp"));

        assertThat(AppCode.prefixes(List.of("shop."), tomcat, pages)).containsExactly("org.apache.jsp.", "shop.");
        assertThat(AppCode.prefixes(List.of(), tomcat, pages)).isEmpty();
    }

    @Test
    void theMainClassesPackageIsKnownBeforeItIsLoaded() {
        assertThat(AppCode.prefixes(List.of(), "com.acme.web.Main", Map.of())).containsExactly("com.acme.web.");
        assertThat(AppCode.prefixes(List.of(), "", Map.of())).isEmpty();
    }

    @Test
    void aClassInNoPackageIsNamedItself() {
        assertThat(AppCode.prefixes(List.of(), "App", Map.of("file:/home/", List.of("App", "App$Inner"))))
                .containsExactly("App$", "App.");
    }

    @Test
    void aProxyIsTheCallerOnlyWhereNoWrittenFrameIs() {
        StackTraceElement proxy = new StackTraceElement("shop.Cart$$SpringCGLIB$$0", "add", "<generated>", -1);
        StackTraceElement library = new StackTraceElement("org.hibernate.Session", "find", "Session.java", 3);
        AppCode app = new AppCode(List.of("shop."), new Internals(null), () -> 0);

        StackTraceElement[] written = {library, proxy, new StackTraceElement("shop.Web", "post", "Web.java", 88)};
        assertThat(app.callerOf(written).getLine()).isEqualTo(88);
        StackTraceElement[] generated = {library, new StackTraceElement("shop.$Proxy12", "find", null, -1), proxy};
        assertThat(app.callerOf(generated).getClassName()).isEqualTo("shop.Cart");
    }

    @Test
    void oneNewClassWaitsAMinuteForALookThroughAllOfThem() {
        AtomicLong clock = new AtomicLong();
        AtomicInteger looks = new AtomicInteger();
        Instrumentation counting = (Instrumentation) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Instrumentation.class}, (proxy, method, arguments) -> {
                    looks.incrementAndGet();
                    return new Class<?>[0];
                });
        AppCode app = new AppCode(List.of(), new Internals(counting), clock::get);
        app.refresh();
        app.refresh(); // The first look loads classes itself.
        int before = looks.get();

        // A new loader gets a new proxy class.
        Object unused = Proxy.newProxyInstance(
                new ClassLoader() {}, new Class<?>[] {Instrumentation.class}, Proxy.getInvocationHandler(counting));
        clock.set(TimeUnit.SECONDS.toNanos(59));
        app.refresh();
        int withinTheMinute = looks.get() - before;
        clock.set(TimeUnit.SECONDS.toNanos(61));
        app.refresh();

        assertThat(withinTheMinute).isZero();
        assertThat(looks).hasValue(before + 1);
    }
}
