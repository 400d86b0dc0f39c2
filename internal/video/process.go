package video

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"labeler/internal/cores"
	"labeler/internal/imagefile"
)

// ErrNotInstalled says how to get ffmpeg.
var ErrNotInstalled = errors.New("ffmpeg and ffprobe must be on the PATH. Install them with " +
	"`sudo apt install ffmpeg` on Debian or Ubuntu, `brew install ffmpeg` on macOS, or `winget install ffmpeg` on Windows")

// containers hold their own frames. Playlists and scripts, which name other files and addresses, are left out.
const containers = "mov,avi,matroska,asf,mpeg,mpegts,flv,h264,hevc,m4v,mpegvideo,mjpeg,dv,mxf,ogg"

// patience is how long a program may go without output, on top of the time for the frames that it must pass over.
const patience = time.Minute

// Installed returns ErrNotInstalled unless both programs are on the PATH.
func Installed() error {
	for _, program := range []string{"ffmpeg", "ffprobe"} {
		if _, err := exec.LookPath(program); err != nil {
			return ErrNotInstalled
		}
	}
	return nil
}

// address names a file so that no part of its name is read as an option or a protocol.
func address(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return "file:" + path
}

func input(path string) []string {
	return []string{
		"-protocol_whitelist", "file", "-format_whitelist", containers,
		"-max_pixels", strconv.Itoa(imagefile.MaxPixels), "-i", address(path),
	}
}

// process is one run of ffmpeg or ffprobe. Reading it reads the program's output.
type process struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	output io.Reader
	// limit is the longest that one Read may wait.
	limit time.Duration
	// stamps carries the timestamp of each frame that passes the printStamps filter.
	stamps chan int64
	// complaint is the program's first error message. It may be read once logged is closed.
	complaint string
	logged    chan struct{}
	// A send on reap asks for the exit status, which comes on exited.
	reap   chan struct{}
	exited chan error
}

// printing returns a filter that writes two lines for each frame to a descriptor: its timestamp, and name=1.
func printing(name string, descriptor int) string {
	return fmt.Sprintf(`metadata=mode=add:key=%[1]s:value=1,metadata=mode=print:key=%[1]s:direct=1:file='pipe\:%[2]d'`, name, descriptor)
}

// printStamps writes among the error messages, since the output holds the pixels.
var printStamps = printing("frame", 2)

var (
	stampLine = regexp.MustCompile(`frame:\d+\s+pts:(\S+)`)
	// A message may start with the decoder's name and address, or with the file's.
	messagePrefix = regexp.MustCompile(`^(\[[^\]]* @ [0-9a-fA-Fx]+\] ?)+|^file:.*: `)
)

// start runs a program, which the caller must wait for or stop.
func start(ctx context.Context, program string, stdin io.Reader, args ...string) (*process, error) {
	if err := Installed(); err != nil {
		return nil, err
	}
	p := &process{
		limit:  patience,
		stamps: make(chan int64, 1024),
		logged: make(chan struct{}),
		reap:   make(chan struct{}),
		exited: make(chan error),
	}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	cmd := exec.CommandContext(p.ctx, program, append([]string{"-hide_banner", "-v", "error"}, args...)...)
	cmd.Stdin = stdin
	endWithParent(cmd)
	stdout, errOut := cmd.StdoutPipe()
	stderr, errLog := cmd.StderrPipe()
	err := errors.Join(errOut, errLog)
	if err == nil {
		widen(stdout)
		// A program takes the priority of the thread that starts it, so embedding does not hold up a frame that someone waits for.
		own := cores.AtThisPriority(func() error {
			p.own(cmd)
			return nil
		})
		go func() { _ = own() }()
		err = <-p.exited
	}
	if err != nil {
		p.cancel(nil)
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	p.output = stdout
	go p.readLog(stderr)
	return p, nil
}

// own keeps the thread that started the program alive, since Linux ends the program with that thread.
func (p *process) own(cmd *exec.Cmd) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	p.exited <- err
	if err == nil {
		<-p.reap
		p.exited <- cmd.Wait()
	}
}

func (p *process) readLog(log io.Reader) {
	defer close(p.logged)
	defer close(p.stamps)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		if match := stampLine.FindStringSubmatch(line); match != nil {
			select {
			case p.stamps <- parseStamp(match[1]):
			case <-p.ctx.Done():
			}
		} else if p.complaint == "" && line != "frame=1" {
			p.complaint = messagePrefix.ReplaceAllString(line, "")
		}
	}
}

var errStalled = errors.New("ffmpeg stopped responding while it read the video")

func (p *process) Read(data []byte) (int, error) {
	watch := time.AfterFunc(p.limit, func() { p.cancel(errStalled) })
	defer watch.Stop()
	return p.output.Read(data)
}

// failure is the program's own report that it could not do the job.
type failure string

func (f failure) Error() string { return string(f) }

const errNoFrames = failure("no frame can be decoded")

// wait returns why the program failed, if it did. All its output must have been read.
func (p *process) wait() error {
	watch := time.AfterFunc(p.limit, func() { p.cancel(errStalled) })
	defer watch.Stop()
	defer p.cancel(nil)
	<-p.logged
	p.reap <- struct{}{}
	err := <-p.exited
	switch {
	case err == nil:
		return nil
	case p.ctx.Err() != nil:
		return context.Cause(p.ctx)
	case p.complaint != "":
		return failure(p.complaint)
	}
	return failure(err.Error())
}

// stop ends a program whose further output is not wanted.
func (p *process) stop() {
	p.cancel(nil)
	_ = p.wait()
}

// copyOutput runs a program to its end.
func copyOutput(ctx context.Context, w io.Writer, program string, stdin io.Reader, args ...string) error {
	p, err := start(ctx, program, stdin, args...)
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, p); err != nil {
		p.stop()
		return err
	}
	return p.wait()
}
