#include "traces/command_line.hpp"

#include <gmock/gmock.h>

#include <random>

namespace gcsim {
namespace {

using Command = std::vector<std::string>;

Command safe_part(Command command) {
  std::string digest;
  screen_command(command, digest, Arguments::hide);
  return command;
}

std::string digest_of_arguments(Command command, Arguments arguments = Arguments::hide) {
  std::string digest;
  screen_command(command, digest, arguments);
  return digest;
}

TEST(CommandLine, KeepsTheExecutablesNameAlone) {
  EXPECT_EQ(safe_part({"/home/me/server", "--port", "80", "-Xmx1g"}), Command{"server"});
}

TEST(CommandLine, KeepsGcFlagsAndTheProgramOfAJvm) {
  EXPECT_EQ(safe_part({"java", "-cp", "lib", "-Da=b", "-Xmx1g", "a.Main", "-Xms1g", "b.Other"}),
            (Command{"java", "-Xmx1g", "a.Main"}));
  EXPECT_EQ(safe_part({"java", "-jar", "-XX:MaxRAMPercentage=75.0", "/srv/app.war", "x"}),
            (Command{"java", "-jar", "-XX:MaxRAMPercentage=75.0", "app.war"}));
  EXPECT_EQ(safe_part({"java", "-p", "mods", "-m", "app/a.Main", "x"}),
            (Command{"java", "-m", "app/a.Main"}));
  EXPECT_EQ(safe_part({"java", "--source", "17", "me/Tool.java", "x"}),
            (Command{"java", "Tool.java"}));
  EXPECT_EQ(safe_part({"javac", "-J-Xmn8m", "-J-Da=b", "A.java"}), (Command{"javac", "-J-Xmn8m"}));
}

TEST(CommandLine, TrustsNothingAfterAnArgumentFile) {
  EXPECT_EQ(safe_part({"java", "-Xmx1g", "@options", "secret"}), (Command{"java", "-Xmx1g"}));
}

TEST(CommandLine, DigestCoversWhatIsHiddenAndNothingElse) {
  const std::string digest = digest_of_arguments({"java", "-Xmx1g", "Main", "a", "b"});
  EXPECT_EQ(digest_of_arguments({"/bin/java", "-Xmx2g", "Main", "a", "b"}, Arguments::keep),
            digest);
  EXPECT_NE(digest_of_arguments({"java", "-Xmx1g", "Main", "ab"}), digest);
}

TEST(CommandLine, NoMixOfOptionsLetsASecretThrough) {
  const std::vector<Command> options{{"-Dkey=SECRET"},
                                     {"-cp", "SECRET"},
                                     {"--add-opens", "SECRET"},
                                     {"-XX:+UseG1GC"},
                                     {"-javaagent:SECRET.jar"},
                                     {"-XX:+SECRET"},
                                     {"-XX:HeapDumpPath=SECRET"},
                                     {"-XmxSECRET"},
                                     {"--class-path", "SECRET.jar"},
                                     {"--module-path=SECRET"},
                                     {"-Xlog:gc:SECRET"},
                                     {"-ea"}};
  const std::vector<Command> programs{
      {"Main"}, {"-jar", "SECRET/a.jar"}, {"--module=a/b.C"}, {"SECRET/A.java"}, {"@SECRET"}};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Command command{"/SECRET/java"};
    const auto add_one_of = [&](const std::vector<Command>& choices) {
      std::ranges::copy(choices[random() % choices.size()], std::back_inserter(command));
    };
    while (random() % 4 != 0) add_one_of(options);
    add_one_of(programs);
    command.emplace_back("SECRET");
    add_one_of(options);
    EXPECT_THAT(safe_part(command), testing::Each(testing::Not(testing::HasSubstr("SECRET"))))
        << testing::PrintToString(command);
  }
}

}  // namespace
}  // namespace gcsim
