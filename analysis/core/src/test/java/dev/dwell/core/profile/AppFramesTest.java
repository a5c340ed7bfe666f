package dev.dwell.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AppFramesTest {
    @Test
    void withoutPrefixesAJspPageIsTheApplicationsAndItsEngineIsNot() {
        AppFrames unknown = new AppFrames(List.of());

        assertThat(unknown.owns(Frame.java("org.apache.jsp.cart_jsp._jspService")))
                .isTrue();
        assertThat(unknown.owns(Frame.java("org.apache.jasper.servlet.JspServlet.service")))
                .isFalse();
    }
}
