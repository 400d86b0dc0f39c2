// Labeler asks people about the few images of a folder that teach it most, and answers for the rest.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"labeler/internal/labelfile"
	"labeler/internal/model"
)

// commands lists the subcommands. Each has a file, a Help method with an example, and a Run
// method that may take a context.Context and a console.
type commands struct {
	Serve    serveCommand    `cmd:"" help:"Label a folder of images in the browser."`
	Demo     demoCommand     `cmd:"" help:"Try it out on drawn images, with no files of your own."`
	Simulate simulateCommand `cmd:"" help:"Replay a labelled set, to see how many labels each strategy needs."`
	Embed    embedCommand    `cmd:"" help:"Compute the images' features ahead of time, or export them."`
	Import   importCommand   `cmd:"" help:"Add labels or a test set from a file."`
	Export   exportCommand   `cmd:"" help:"Write the labels, and the model's answers for the rest."`
	Save     saveCommand     `cmd:"" help:"Write the trained model as one file."`
	Predict  predictCommand  `cmd:"" help:"Answer for new images, from the project or a saved model."`
	Results  resultsCommand  `cmd:"" help:"Estimate counts and means, with 95% intervals."`
	Invite   inviteCommand   `cmd:"" help:"Print a sign-in link or an API token for a person."`
	Revoke   revokeCommand   `cmd:"" help:"End all of a person's links, sessions and tokens."`
	Status   statusCommand   `cmd:"" help:"Count the project's images and labels."`
	Backup   backupCommand   `cmd:"" help:"Copy the project's labels, questions and people to a file."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
}

// console is where a command writes: results to out, progress and remarks to err.
type console struct{ out, err io.Writer }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A later signal ends the program at once. Some supervisors send the first one twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	if err := run(ctx, os.Args[1:], console{os.Stdout, os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "labeler:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, streams console) error {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser, err := newParser(streams)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run(streams)
}

func newParser(streams console) (*kong.Kong, error) {
	return kong.New(&commands{},
		kong.Name("labeler"),
		kong.Description("Label a few images, and get answers for the rest. Start with: labeler demo, or labeler serve IMAGES"),
		kong.Vars{"addr": defaultAddr, "strategies": strings.Join(model.Strategies(), ", "), "formats": strings.Join(labelfile.FormatNames(), ", ")},
		kong.Writers(streams.out, streams.err),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}
