import java.util.regex.*;

public class Regex {
    public static void main(String[] args) {
        Matcher m = Pattern.compile("(?<user>[\\w.]+)@(\\p{Alpha}+)\\.(com|org)", Pattern.CASE_INSENSITIVE).matcher("a.b@Example.ORG, c@d.com");
        while (m.find()) System.out.println(m.group("user") + " " + m.group(2) + " " + m.start());
        System.out.println("2024-01-15".replaceAll("(\\d+)-(\\d+)-(\\d+)", "$3/$2/$1") + "aaa".matches("a{2,}?") + String.join("_", "camelCaseName".split("(?=\\p{Lu})")));
        try {
            Pattern.compile("(");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getDescription());
        }
    }
}
