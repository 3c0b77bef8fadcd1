package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** {@code java -jar headroom.jar gate}: asks a service for its verdict on a release, and exits with it. */
@Command(
        name = GateCommand.NAME,
        sortOptions = false,
        sortSynopsis = false,
        description = "Prints the release gate's verdict as Markdown. The token comes from HEADROOM_TOKEN.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Pass", "1:The service gave no verdict", "2:Wrong usage", "3:Fail", "6:Inconclusive"})
public final class GateCommand implements Callable<Integer> {
    public static final String NAME = "gate";

    private static final int PASS = 0;
    private static final int NO_VERDICT = 1;
    private static final int FAIL = 3;
    private static final int INCONCLUSIVE = 6;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Option(names = "--url", required = true, paramLabel = "URL", description = "The service's address.")
    private String url = "";

    @Option(names = "--app", required = true, paramLabel = "APP", description = "The app's id.")
    private String app = "";

    @Option(names = "--baseline", required = true, paramLabel = "A", description = "The release to compare with.")
    private String baseline = "";

    @Option(names = "--candidate", required = true, paramLabel = "B", description = "The release to judge.")
    private String candidate = "";

    @Option(names = "--by", paramLabel = "DIMENSION", description = "appVersion (the default), build or attribute.KEY.")
    private String by = "appVersion";

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description =
                    "A filter or another parameter of release-comparison, as in environment=production or tolerance=0.3. It may be repeated.")
    private List<String> parameters = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Prints this.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    private final @Nullable String token;

    private GateCommand(@Nullable String token) {
        this.token = token;
    }

    /** Takes the arguments after the command's name, and returns the exit code. */
    public static int runInProcess(List<String> arguments) {
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        return run(arguments, System.getenv("HEADROOM_TOKEN"), out, new PrintWriter(System.err, true, UTF_8));
    }

    static int run(List<String> arguments, @Nullable String token, PrintWriter out, PrintWriter err) {
        return new CommandLine(new GateCommand(token))
                // A release's name may start with an @, which must not be taken for a file of arguments.
                .setExpandAtFiles(false)
                .setOut(out)
                .setErr(err)
                .execute(arguments.toArray(String[]::new));
    }

    @Override
    public Integer call() throws InterruptedException {
        HttpResponse<String> response;
        try {
            response = HttpClient.newBuilder()
                    .connectTimeout(TIMEOUT)
                    .build()
                    .send(request(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            return noVerdict("Cannot reach " + url + ": " + e);
        }
        JsonNode answer = parse(response.body());
        int exitCode =
                switch (response.statusCode() == 200 ? answer.path("verdict").asString("") : "") {
                    case "pass" -> PASS;
                    case "fail" -> FAIL;
                    case "inconclusive" -> INCONCLUSIVE;
                    default -> NO_VERDICT;
                };
        if (exitCode == NO_VERDICT) {
            return noVerdict("The answer has status " + response.statusCode() + ". "
                    + answer.path("detail").asString("It is not Headroom's."));
        }
        PrintWriter out = spec.commandLine().getOut();
        out.print(GateMarkdown.of(answer));
        return out.checkError() ? noVerdict("Cannot write the result") : exitCode;
    }

    private HttpRequest request() {
        if (token == null || !token.strip().matches("\\p{Graph}+")) {
            throw wrongUsage("Set HEADROOM_TOKEN to a token that may read the app.");
        }
        var query = new StringJoiner("&")
                .add("baseline=" + encode(baseline))
                .add("candidate=" + encode(candidate))
                .add("by=" + encode(by));
        for (String parameter : parameters) {
            String[] parts = parameter.split("=", 2);
            if (parts.length < 2) {
                throw wrongUsage("--param takes NAME=VALUE, not '" + parameter + "'.");
            }
            query.add(encode(parts[0]) + "=" + encode(parts[1]));
        }
        String address = url.replaceFirst("/$", "") + "/api/v1/apps/" + encode(app) + "/release-comparison?" + query;
        try {
            return HttpRequest.newBuilder(URI.create(address))
                    .header("Authorization", "Bearer " + token.strip())
                    .timeout(TIMEOUT)
                    .build();
        } catch (IllegalArgumentException e) {
            throw wrongUsage("--url takes an address such as https://headroom.example.com, not '" + url + "'.");
        }
    }

    /** A proxy's error page is no JSON. */
    private static JsonNode parse(String body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private ParameterException wrongUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    private int noVerdict(String message) {
        spec.commandLine().getErr().println(message);
        return NO_VERDICT;
    }
}
