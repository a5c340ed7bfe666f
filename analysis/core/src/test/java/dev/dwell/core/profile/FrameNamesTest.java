package dev.dwell.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameNamesTest {
    @ParameterizedTest
    @CsvSource({
        "/tmp/libduckdb_java8814697063687900643.so (deleted), /tmp/libduckdb_java.so",
        "/usr/lib/libz.so.1.2.13, /usr/lib/libz.so.1.2.13",
        "hash_12345678901234, hash_12345678901234"
    })
    void aLibraryLosesItsTemporaryName(String recorded, String expected) {
        assertThat(FrameNames.nativeName(recorded)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            a/B$$Lambda$3429+0x0000000801234567.1090831339.run, a.B$$Lambda.run
            a.B$$Lambda/0x00007f12.apply, a.B$$Lambda.apply
            a.B$$Lambda.0x00007f1234001000.apply, a.B$$Lambda.apply
            a.B$$Lambda$12.123456.run, a.B$$Lambda.run
            a.B$$Lambda$lambda$wrap$2$2630016632.0x00007f1234001000.run, a.B$$Lambda.run
            java.lang.invoke.LambdaForm$MH+0x00007fb87c629400.1090831339.invoke, java.lang.invoke.LambdaForm$MH.invoke
            java/lang/invoke/LambdaForm$DMH/1234567.invokeStatic, java.lang.invoke.LambdaForm$DMH.invokeStatic
            jdk.proxy2.$Proxy12.find, jdk.proxy.$Proxy.find
            jdk.internal.reflect.GeneratedMethodAccessor41.invoke, jdk.internal.reflect.GeneratedMethodAccessor.invoke
            a.B$$EnhancerBySpringCGLIB$$1a2b3c4d.save, a.B$$EnhancerBySpringCGLIB.save
            a.B$$SpringCGLIB$$0.save, a.B$$SpringCGLIB.save
            a.B$HibernateProxy$Xy12ab.getId, a.B$HibernateProxy.getId
            a.B$1.lambda$run$0, a.B$1.lambda$run$0
            a.Hex0x10.parse, a.Hex0x10.parse
            """)
    void removesWhatDiffersBetweenRunsAndNothingElse(String recorded, String expected) {
        assertThat(FrameNames.normalize(recorded)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "[B,byte[]",
        "[[Ljava/lang/String;,java.lang.String[][]",
        "java/util/HashMap$Node,java.util.HashMap$Node",
        "[,["
    })
    void namesClassesAsSourceDoes(String jvmName, String expected) {
        assertThat(FrameNames.className(jvmName)).isEqualTo(expected);
    }
}
