package dev.dwell.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTextTest {
    /** Literals and comments are made of these letters and digits, and the rest of a statement is not. */
    private static final String SECRET = "ZJ789";

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            select * from t1 where a = 'it''s' and b = -1.5e-3 => select * from t1 where a = ? and b = ?
            select p1_0.id from pets p1_0 where p1_0.owner_id=? => select p1_0.id from pets p1_0 where p1_0.owner_id=?
            /* trace=abc */ select  1 -- done => select ?
            select a from t where id in (1, 2,3) and b IN ('x') => select a from t where id in (?) and b IN (?)
            select a from t where id in (?,?,?,?) => select a from t where id in (?)
            select a from t where (a,b) in ((1,2),(3,4), (5,6)) => select a from t where (a,b) in ((?,?))
            select a from t where id in (select b, c from u) => select a from t where id in (select b, c from u)
            select a from t where id = any(array[1,2,3]) => select a from t where id = any(array[?])
            insert into t (a, b) values (1, 'x'), (2, 'y'), (3, 'z') => insert into t (a, b) values (?, ?)
            select $$a'b$$, $fn$ $$ $fn$, $1::uuid => select ?, ?, ?::uuid
            select E'a\\'b', N'c', x'ff', 0xFF, true => select ?, ?, ?, ?, ?
            select q'[it's]' from dual => select ? from dual
            select "t"."a" from "t" where b = "text" and "c"=? => select "t"."a" from "t" where b = ? and "c"=?
            select `a` from #temp where j #>> '{x}' = :name => select `a` from #temp where j #>> ? = :name
            select 'never closed => select ? …
            select 'it\\'s', 'other' from t => select ? …
            select /* a /* b */ 'c */ 1 => select …
            create user u identified by hunter2 => create user u identified …
            """)
    void aStatementKeepsItsShapeAndLosesItsLiterals(String statement, String expected) {
        assertThat(SqlText.withoutLiterals(statement)).isEqualTo(expected);
    }

    @Test
    void aLongStatementLosesItsColumnsBeforeItsTables() {
        String columns = IntStream.range(0, 300).mapToObj(i -> "v.column" + i).collect(Collectors.joining(","));

        assertThat(SqlText.withoutLiterals("select " + columns + " from visits v where v.pet_id=7"))
                .isEqualTo("select … from visits v where v.pet_id=?");
        assertThat(SqlText.withoutLiterals("delete from t where id in (" + "12345,".repeat(500_000) + "1)"))
                .startsWith("delete from t where id in (?")
                .hasSizeLessThan(40);
    }

    @Property(seed = "1", tries = 20_000)
    void noLiteralOrCommentIsLeftInAnyDialectWhereverTheStatementIsCut(
            @ForAll("statements") String statement, @ForAll Random random) {
        String cut = statement.substring(0, random.nextInt(statement.length() + 1));

        for (String text : List.of(statement, cut)) {
            assertThat(SqlText.withoutLiterals(text)).as(text).doesNotContainPattern("[" + SECRET + "]");
        }
    }

    @Property(seed = "2", tries = 5000)
    void anyTextGivesANameOfBoundedLength(@ForAll("noise") String text) {
        assertThat(SqlText.withoutLiterals(text.repeat(40))).hasSizeLessThanOrEqualTo(1024);
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings().withChars("in(),[]'\"`$#-/*\\ \nqe1.a?").ofMaxLength(60);
    }

    /** Each dialect writes a text in its own ways, by its own rules. */
    @Provide
    Arbitrary<String> statements() {
        Arbitrary<String> text =
                Arbitraries.strings().withChars(SECRET + "'\"\\$-/*#() ,\n`").ofMaxLength(12);
        Arbitrary<String> standard = text.map(raw -> "'" + raw.replace("'", "''") + "'");
        Arbitrary<String> number = Arbitraries.of("789", "-7.8", ".9", "7e-8", "0x789", "7_8");
        Arbitrary<String> comment = text.map(raw -> "/* " + raw.replace("*", "") + " */ null");
        Arbitrary<String> line = text.map(raw -> "-- " + raw.replace("\n", "") + "\n null");
        List<Arbitrary<String>> postgres = List.of(
                text.map(raw -> "E'" + escaped(raw, "'") + "'"),
                text.map(raw -> "$tag$" + raw + "$tag$"),
                text.map(raw -> "$$" + raw.replace("$", "") + "$$"),
                text.map(raw -> "/* /* a */ " + raw.replace("*", "") + " */ null"));
        List<Arbitrary<String>> mysql = List.of(
                text.map(raw -> "'" + escaped(raw, "'") + "'"),
                text.map(raw -> "\"" + escaped(raw, "\"") + "\""),
                text.map(raw -> "# " + raw.replace("\n", "") + "\n null"));
        List<Arbitrary<String>> oracle = List.of(text.map(raw -> "q'[" + raw + "]'"));
        return Arbitraries.oneOf(
                statement(postgres, standard, number, comment, line),
                statement(mysql, number, comment, line),
                statement(oracle, standard, number, comment, line));
    }

    @SafeVarargs
    private static Arbitrary<String> statement(List<Arbitrary<String>> own, Arbitrary<String>... common) {
        List<Arbitrary<? extends String>> all = new ArrayList<>(own);
        Collections.addAll(all, common);
        Arbitrary<String> before = Arbitraries.of(" and a = ", " or b like ", " and c=", ", ", " || ");
        return Combinators.combine(before, Arbitraries.<String>oneOf(all))
                .as(String::concat)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .map(parts -> "select a from t where x = y" + String.join("", parts));
    }

    private static String escaped(String raw, String quote) {
        return raw.replace("\\", "\\\\").replace(quote, "\\" + quote);
    }
}
