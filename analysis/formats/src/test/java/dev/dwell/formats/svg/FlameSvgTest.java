package dev.dwell.formats.svg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.formats.Profiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;

class FlameSvgTest {
    @Test
    void namesStayTextAndWidthsFollowWeights() throws Exception {
        Profile profile = Profiles.read("main;<script>alert(1)</script>&x 3\nmain;b 1\n".getBytes(UTF_8));
        var out = new ByteArrayOutputStream();

        FlameSvg.write(Flame.of(profile, Query.ALL, FlameView.PLAIN), "a\u0001<b>", out);

        var svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(out.toByteArray()));
        var box = svg.getElementsByTagName("title").item(2);
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
        assertThat(box.getTextContent()).isEqualTo("<script>alert(1)</script>&x: 3, 75.0%");
        assertThat(box.getNextSibling().getAttributes().getNamedItem("width").getNodeValue())
                .isEqualTo("885.0");
    }
}
