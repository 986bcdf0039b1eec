package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"jmmcheck/harness/plan"
	"jmmcheck/interp/policy"
	"jmmcheck/models/registry"
	"jmmcheck/reports/output"
)

func addPolicyFlag(cmd *cobra.Command, request *plan.Request) {
	usage := "the barrier placement: a built-in `NAME` or a TOML file"
	if request.Policy == "" {
		usage += " (default " + policy.PortsName + "; for the built-in suite, " + policy.DefaultName + ")"
	}
	cmd.Flags().Var(policyFlag{&request.Policy}, "policy", usage)
	registerCompletion(cmd, "policy", completePolicies)
}

// addSearchFlags adds --arch, --path, --timeout and the heap flags.
func addSearchFlags(cmd *cobra.Command, request *plan.Request) {
	addMachineFlags(cmd, request, registry.ListArchChoices())
}

// addMachineFlags is addSearchFlags with machines as the values of --arch.
func addMachineFlags(cmd *cobra.Command, request *plan.Request, machines []string) {
	flags := cmd.Flags()
	flags.Var(&archFlag{listFlag{text: &request.Arch}}, "arch", "a `LIST` of: "+strings.Join(machines, " ")+" (default the policy's models, or all)")
	flags.Var(&listFlag{text: &request.Path}, "path", "a `LIST` of: "+strings.Join(policy.ListSearchModeNames(), " "))
	flags.DurationVar(&request.Timeout, "timeout", request.Timeout, "the maximum `DURATION` for one test on one model; 0 is no limit")
	flags.BoolVar(&request.Setup.NoSummaries, "no-summaries", false, "search the real wait queues of the JDK's locks, which is much slower")
	flags.DurationVar(&request.Setup.MaxStall, "max-stall", 0, "the longest `DURATION` for which a thread may not run (default 1m; 1s for hang guards in JUnit and main)")
	addSetupFlags(cmd, &request.Setup)
	registerCompletion(cmd, "arch", completeList(machines))
	registerCompletion(cmd, "path", completeList(policy.ListSearchModeNames()))
}

// addSelectionFlags adds --run and --classpath.
func addSelectionFlags(cmd *cobra.Command, request *plan.Request) {
	flags := cmd.Flags()
	flags.StringVar(&request.Run, "run", "", "only the tests whose names match a `REGEXP`")
	flags.Var(&listFlag{text: &request.ClassPath}, "classpath", "a `LIST` of directories and jars that Java tests use")
	registerCompletion(cmd, "run", completePatterns)
}

func addShardFlag(cmd *cobra.Command, request *plan.Request) {
	cmd.Flags().Var(&request.Shard, "shard", "run only shard I of N; jmmcheck merge combines the shards' JSON reports")
}

func addOutputFlags(cmd *cobra.Command, destination *output.Destination) {
	flags := cmd.Flags()
	flags.StringVar(&destination.Format, "format", "", "the `FORMAT`: "+strings.Join(output.ListFormats(), " ")+" (default by the extension of -o, or text)")
	flags.StringArrayVarP(&destination.Files, "output", "o", nil, "write the report to a `FILE`, atomically; may be repeated, and - is stdout")
	flags.BoolVarP(&destination.Verbose, "verbose", "v", false, "report races inside the JDK too; in text, show every outcome, event and stack")
	registerCompletion(cmd, "format", cobra.FixedCompletions(output.ListFormats(), cobra.ShellCompDirectiveNoFileComp))
}

// listFlag is a comma-separated list. Each occurrence of the flag appends to it,
// whereas a string flag would discard the earlier value.
type listFlag struct {
	text  *string
	isSet bool
}

func (l *listFlag) Type() string   { return "list" }
func (l *listFlag) String() string { return *l.text }

func (l *listFlag) Set(text string) error {
	if l.isSet {
		text = *l.text + "," + text
	}
	*l.text, l.isSet = text, true
	return nil
}

// policyFlag rejects an empty name, which a plan.Request takes as the default.
type policyFlag struct{ name *string }

func (policyFlag) Type() string     { return "string" }
func (p policyFlag) String() string { return *p.name }

func (p policyFlag) Set(name string) error {
	if name == "" {
		return errors.New("no policy given")
	}
	*p.name = name
	return nil
}

// archFlag rejects an empty list, which a plan.Request takes as the default.
type archFlag struct{ listFlag }

func (a *archFlag) Set(text string) error {
	if text == "" {
		return errors.New("no architecture given")
	}
	return a.listFlag.Set(text)
}
