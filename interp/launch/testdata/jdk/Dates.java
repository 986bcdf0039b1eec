import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

public class Dates {
    public static void main(String[] args) {
        LocalDate leap = LocalDate.parse("2024-02-29");
        System.out.println(leap.plusYears(1) + " " + leap.getDayOfWeek() + " " + ChronoUnit.DAYS.between(LocalDate.EPOCH, leap) + " " + Duration.ofSeconds(3725));
        System.out.println(leap.atTime(13, 5).format(DateTimeFormatter.ofPattern("EEEE d MMM yyyy HH:mm", Locale.US)) + " " + Instant.ofEpochSecond(1_000_000_000));
        System.out.println(leap.atStartOfDay(ZoneOffset.UTC).withZoneSameInstant(ZoneId.of("Asia/Tokyo")) + " " + LocalDate.now().isAfter(leap));
    }
}
