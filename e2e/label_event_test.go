package e2e

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/chromedp/chromedp/kb"
	"gonum.org/v1/gonum/mat"

	"labeler/internal/imagefile/imagetest"
)

// newBurstProject has two folders, whose frames look the same within each.
func newBurstProject(t testing.TB) *project {
	p := newProject(t, 24)
	names := slices.Sorted(maps.Keys(p.Truth))
	features := mat.NewDense(len(names), 3, nil)
	for i := range names {
		features.SetRow(i, []float64{float64(i / 12), float64(1 - i/12), float64(i) / 1000})
	}
	var array bytes.Buffer
	check(t, npy.Write(&array, features))
	p.Write("features.npy", array.Bytes())
	p.Write("features.txt", []byte(strings.Join(names, "\n")))
	return p
}

func testUntimedFrames(t *testing.T, open opener) {
	s := newBurstProject(t).Serve(speciesFlag).withoutAudits()
	p := open(s, "/label")
	fileName := p.Ready()
	folder, names := fileName[:len("site0")], slices.Sorted(maps.Keys(s.Truth))
	key, neighbour := ".", slices.Index(names, fileName)+1
	if neighbour%12 == 0 {
		key, neighbour = ",", neighbour-2
	}
	p.Press(key)
	p.Shows(names[neighbour])
	p.Press(kb.Escape)
	p.Shows(fileName)

	p.Press("*")
	frames := len(p.EventFrames())
	p.Press("3")
	rows := p.Exported()
	for name, row := range rows {
		if !strings.HasPrefix(name, folder) || row["species"] != "hare" {
			t.Errorf("the burst gave %s the label %v", name, row)
		}
	}
	if len(rows) != frames || frames < 3 {
		t.Errorf("%d frames were labelled, and %d shown", len(rows), frames)
	}
	p.Ready()
	p.Undo()
	p.WaitText("Undone")
	p.ExpectColumn("species", map[string]string{})
}

// newEventProject has two events of six frames, 20 seconds apart, which look nothing alike.
func newEventProject(t testing.TB) *project {
	p := &project{t: t, Dir: t.TempDir(), Truth: map[string]truth{}}
	const frames = 12
	features := mat.NewDense(frames, frames, nil)
	var names []string
	for i := range frames {
		picture, _, err := image.Decode(bytes.NewReader(drawBox(t, i, i%3, image.Rect(10*i, 40, 10*i+30, 70))))
		check(t, err)
		taken := time.Date(2024, 5, 1, i/6, 0, 20*(i%6), 0, time.UTC)
		name := fmt.Sprintf("%d-%d.jpg", i/6, i%6)
		p.Write("photos/"+name, imagetest.WithExif(imagetest.JPEG(picture), 1, taken))
		p.Truth[name] = truth{}
		names = append(names, name)
		features.Set(i, i, 1)
	}
	var array bytes.Buffer
	check(t, npy.Write(&array, features))
	p.Write("features.npy", array.Bytes())
	p.Write("features.txt", []byte(strings.Join(names, "\n")))
	return p
}

// EventFrames returns the file names of the event's tiles.
func (p *labelPage) EventFrames() []string {
	p.t.Helper()
	return evaluate[[]string](p.browser, `[...document.querySelectorAll("#event .thumbnail")].map(picture => picture.alt)`)
}

// openEvent shows a whole event, and returns its frames and the one that was leased. Some may be kept for audits.
func (p *labelPage) openEvent() (frames []string, leased string) {
	p.t.Helper()
	leased = p.Ready()
	p.Press("*")
	frames = p.EventFrames()
	if !slices.IsSorted(frames) || slices.ContainsFunc(frames, func(name string) bool { return name[0] != leased[0] }) {
		p.t.Fatalf("the event of %s has %v", leased, frames)
	}
	return frames, leased
}

// serveEvents has no frame kept for audits, so that every event is whole.
func serveEvents(t *testing.T, flags ...string) *server {
	s := newEventProject(t).Serve(flags...).withoutAudits()
	s.Stop()
	database, err := sql.Open("sqlite", s.Path("photos.labeler/labeler.sqlite"))
	check(t, err)
	_, err = database.Exec("UPDATE images SET draw = 1")
	check(t, errors.Join(err, database.Close()))
	s.Restart()
	s.awaitImages(len(s.Truth))
	return s
}

func testEvents(t *testing.T, open opener) {
	p := open(serveEvents(t, speciesFlag, ageFlag), "/label")
	frames, leased := p.openEvent()
	p.Expect("#event-target", "Answer for all 6 frames")
	others := slices.DeleteFunc(slices.Clone(frames), func(name string) bool { return name == leased })
	click := func(name string) { p.Click(fmt.Sprint("#frame-", slices.Index(frames, name))) }

	// The leased frame is left out, and two others differ.
	p.Press(" ")
	p.Press(" ", kb.ModifierShift)
	p.Press("2" + "30")
	click(others[0])
	click(others[1])
	p.Expect("#event-target", "Answer for the 2 selected frames")
	p.Press("3" + "7" + kb.Enter)
	p.Expect("#event-target", "Answer for the other 3 frames")
	p.Inspect("event")
	p.Press("+")
	p.Wait(fmt.Sprintf(`document.querySelector("#viewer canvas").ariaLabel === %q`, others[1]))
	p.Press(kb.Enter)
	p.WaitText("see the whole event first")
	p.Reload()
	p.Answer(kb.Enter)

	species := map[string]string{others[0]: "hare", others[1]: "hare", others[2]: "fox", others[3]: "fox", others[4]: "fox"}
	ages := map[string]string{others[0]: "7", others[1]: "7", others[2]: "30", others[3]: "30", others[4]: "30"}
	p.ExpectColumn("species", species)
	p.ExpectColumn("age", ages)

	p.Reload()
	p.Ready()
	p.Undo()
	p.WaitText("Undone")
	p.ExpectColumn("species", map[string]string{})
	p.Expect("#event-target", "Answer for the other 3 frames")
	p.Answer(kb.Enter)
	p.ExpectColumn("species", species)
	p.ExpectColumn("age", ages)

	// Skipping a frame of a reopened event takes back its answers.
	p.Ready()
	p.Press("<")
	p.WaitText("Correcting")
	p.Ready()
	delete(species, p.EventFrames()[0])
	p.Press(" ")
	p.Press(" ", kb.ModifierShift)
	p.Press(kb.Enter)
	p.ExpectColumn("species", species)
}

func testEventWithLandmarks(t *testing.T, open opener) {
	p := open(serveEvents(t, speciesFlag, poseFlag), "/label")
	frames, leased := p.openEvent()
	if len(frames) != 5 || slices.Contains(frames, leased) {
		t.Fatalf("below %s lie %v", leased, frames)
	}
	p.Press("1")
	p.Click("#viewer")
	p.Press(kb.Delete)
	p.Inspect("event-landmarks")
	p.Press(kb.Enter)
	rows := p.Exported()
	for name, row := range rows {
		if row["species"] != "deer" || (row["nose_x"] != "") != (name == leased) {
			t.Errorf("%s is %v, and %s was leased", name, row, leased)
		}
	}
	if len(rows) != 6 {
		t.Errorf("%d frames were labelled", len(rows))
	}
}
