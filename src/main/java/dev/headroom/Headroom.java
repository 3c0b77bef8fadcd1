package dev.headroom;

import dev.headroom.cli.AnalyzeCommand;
import dev.headroom.cli.GateCommand;
import dev.headroom.dumps.AnalysisChild;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Starts the service, or runs a command without it. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@EnableScheduling
public class Headroom {
    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals(AnalyzeCommand.NAME)) {
            System.exit(AnalyzeCommand.runFromShell(List.of(args).subList(1, args.length)));
        }
        if (args.length > 0 && args[0].equals(GateCommand.NAME)) {
            System.exit(GateCommand.runInProcess(List.of(args).subList(1, args.length)));
        }
        if (args.length > 1 && args[0].equals(AnalysisChild.NAME)) {
            System.exit(AnalysisChild.run(List.of(args).subList(1, args.length)));
        }
        SpringApplication.run(Headroom.class, args);
    }
}
