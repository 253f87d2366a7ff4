#include "harness.h"

#include <benchmark/benchmark.h>
#include <map>
#include <string>

namespace
{

class collector : public benchmark::BenchmarkReporter
{
  public:
    std::map<std::string, double *> seconds;

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            double *own = seconds.at(run.run_name.function_name);
            if (own && run.run_type == Run::RT_Iteration)
                own[run.repetition_index] = run.GetAdjustedRealTime();
        }
    }
};

collector results;

void repeat(benchmark::State &state, const harness_benchmark &added)
{
    if (added.before)
        added.before(added.user);
    while (state.KeepRunning())
        state.SetIterationTime(added.iterate(added.user));
    if (added.after)
        added.after(added.user);
}

} // namespace

void harness_start(void)
{
    static char program[] = "abut-bench", interleave[] = "--benchmark_enable_random_interleaving=true";
    static char *arguments[] = {program, interleave};
    int count = 2;
    benchmark::Initialize(&count, arguments);
}

void harness_add(const harness_benchmark *added)
{
    results.seconds[added->name] = added->seconds;
#ifndef __clang_analyzer__ // which does not see that the registry owns what this allocates
    benchmark::RegisterBenchmark(added->name, repeat, *added)
        ->UseManualTime()
        ->Unit(benchmark::kSecond)
        ->Iterations(added->iterations)
        ->Repetitions(static_cast<int>(added->repetitions));
#endif
}

void harness_run(void)
{
    benchmark::RunSpecifiedBenchmarks(&results);
    benchmark::ClearRegisteredBenchmarks();
    results.seconds.clear();
}

const char *harness_machine(void)
{
    static std::string text;
    const benchmark::CPUInfo &cpu = benchmark::CPUInfo::Get();
    text = std::to_string(cpu.num_cpus) + " CPUs";
    for (const auto &cache : cpu.caches)
        if (cache.type != "Instruction")
            text += ", L" + std::to_string(cache.level) + " " + std::to_string(cache.size / 1024) + " KiB";
    return text.c_str();
}
