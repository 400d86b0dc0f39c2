package e2e

import (
	"fmt"
	"image"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/foreground/foregroundtest"
	"labeler/internal/imagefile/imagetest"
)

type hintedImage struct {
	FileName string                                  `json:"file_name"`
	Region   *struct{ Left, Top, Width, Height int } `json:"novel_region"`
}

// serveCamera has a small deer in every frame of a fixed camera, and returns where.
func serveCamera(t *testing.T, questionFlag string) (*server, map[string]image.Rectangle) {
	p := &project{t: t, Dir: t.TempDir()}
	animals := map[string]image.Rectangle{}
	for n := range 30 {
		frame := foregroundtest.Camera(1).Frame(n)
		name := fmt.Sprintf("%02d.jpg", n)
		animals[name] = foregroundtest.AddAnimal(frame, n)
		p.Write("photos/"+name, imagetest.JPEG(frame))
	}
	model := "--model=" + encodertest.Tiny(t, 1)
	p.Run("embed", "photos", model)
	s := p.Start("serve", "photos", model, questionFlag)
	s.awaitImages(len(animals))
	return s, animals
}

func TestBlindTasksHaveNoNovelRegion(t *testing.T) {
	s, animals := serveCamera(t, speciesFlag)
	s.Admin.Call("PUT", "/settings", object{"second_opinion_share": 1}, nil)
	a, b := s.Client("A"), s.Client("B")
	seen := map[string]bool{}
	hinted, audits, seconds := 0, 0, 0
	for _, person := range []*client{a, a, a, a, a, a, a, a, a, a, b, b, b, b} {
		var task struct {
			Lease string
			Blind bool
			Image hintedImage
		}
		person.Post("/next", nil, &task)
		name, r := task.Image.FileName, task.Image.Region
		switch {
		case task.Blind && r != nil:
			t.Errorf("the blind %s has a region", name)
		case task.Blind && seen[name]:
			seconds++
		case task.Blind:
			audits++
		case r != nil && image.Rect(r.Left, r.Top, r.Left+r.Width, r.Top+r.Height).Overlaps(animals[name]):
			hinted++
		}
		seen[name] = true
		person.Post("/labels", object{"lease": task.Lease, "answers": object{"species": "deer"}, "next": false}, nil)
	}
	if hinted < 5 || audits == 0 || seconds == 0 {
		t.Errorf("%d animals were pointed out, with %d audits and %d second opinions", hinted, audits, seconds)
	}
}

func testLookHere(t *testing.T, open opener) {
	s, _ := serveCamera(t, speciesFlag)
	p := open(s.withoutAudits(), "/label")
	const outline = `document.querySelector("#novel-region")`
	for p.Ready(); evaluate[bool](p.browser, outline+".hidden"); p.Ready() {
		p.Press("1")
	}
	p.Inspect("look-here")
	width := evaluate[int](p.browser, outline+".offsetWidth")
	p.Press(`\`)
	p.Wait(fmt.Sprintf("(o => o.offsetWidth > %d && o.offsetLeft > 0 && o.offsetLeft < o.parentNode.offsetWidth)(%s)", 2*width, outline))
	p.Press(`\`)
	p.Wait(fmt.Sprintf("%s.offsetWidth === %d", outline, width))
	p.Press("|")
	p.Wait(outline + ".hidden")
	p.Press("|" + "1")
	p.Exported()
	s.CatchUp()

	p.Open("/grid")
	p.Ready()
	evaluate[bool](p.browser, `(s => { s.value = "1 1"; return s.dispatchEvent(new Event("change")) })(document.querySelector("#screen-choice"))`)
	const closeUp = `document.querySelector("#tiles .close-up")`
	p.Wait(closeUp + "?.naturalWidth > 0")
	p.Ready()
	p.Inspect("grid-close-ups")
	if !evaluate[bool](p.browser, "(c => c.offsetWidth > 0 && c.offsetLeft >= c.previousSibling.offsetLeft + c.previousSibling.offsetWidth - 1)("+closeUp+")") {
		t.Error("the close-up is not beside its frame")
	}
	p.Press("|")
	p.Wait(closeUp + ".offsetWidth === 0")
}

func TestNothingIsPointedOutWhereOnlyPointsArePlaced(t *testing.T) {
	s, _ := serveCamera(t, poseFlag)
	s.withoutAudits()
	for n := range 5 {
		var task struct{ Image hintedImage }
		s.Client(fmt.Sprint("annotator-", n)).Post("/next", nil, &task)
		if task.Image.FileName == "" || task.Image.Region != nil {
			t.Errorf("got %+v", task.Image)
		}
	}
}
