group: codeguruprofiler

kinds:
  aws_codeguruprofiler_profiling_group: ProfilingGroup

externalNames:
  aws_codeguruprofiler_profiling_group: {argument: name}
