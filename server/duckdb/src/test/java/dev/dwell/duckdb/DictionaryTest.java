package dev.dwell.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class DictionaryTest {
    @Property(seed = "1", tries = 200)
    void replayingTheAdditionsGivesEveryStackItsIdAgain(
            @ForAll @Size(max = 20)
                    List<
                                    @Size(min = 1, max = 6) List<
                                            @StringLength(max = 1) @Chars({'a', 'b', '\ud800', '\ud801'}) String>>
                            stacks)
            throws IOException {
        Dictionary written = new Dictionary();
        Dictionary replayed = new Dictionary();
        for (List<String> names : stacks) {
            List<Frame> leafFirst =
                    new ArrayList<>(names.stream().map(Frame::java).toList());
            ProfileBuilder profile = ProfileBuilder.summing(new Signal("cpu", "nanoseconds", ""), new Stacks.Builder());
            profile.add(leafFirst, Context.NONE, 1, 1);
            Collections.reverse(leafFirst);

            int stack = written.intern(List.of(profile.build())).get(0)[0];
            int text = written.intern(names.get(0));
            byte[] additions = written.takeAdditions();
            if (additions.length > 0) {
                replayed.replay(additions);
            }

            assertThat(replayed.stacks().leafFirst(stack)).isEqualTo(leafFirst);
            assertThat(replayed.text(text)).isEqualTo(names.get(0));
        }
    }
}
