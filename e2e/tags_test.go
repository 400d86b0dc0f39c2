package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const traitsFlag = "--tags=traits=brown,hunter,small"

// traitsOf gives each species tags: two, one and none.
var traitsOf = map[string][]string{"fox": {"brown", "hunter"}, "deer": {"brown"}, "hare": {}}

func traitsCell(species string) string {
	if species == "hare" {
		return "none"
	}
	return strings.Join(traitsOf[species], "|")
}

func traitsKeys(species string) string {
	return map[string]string{"fox": "12", "deer": "1", "hare": ""}[species]
}

// labelTraits answers n tasks truly, and lets the server catch up.
func (s *server) labelTraits(c *client, n int) {
	for range n {
		next := c.Next()
		c.Post("/labels", object{"lease": next.Lease, "answers": object{"traits": traitsOf[s.Truth[next.Image.FileName].Species]}, "next": false}, nil)
	}
	s.CatchUp()
}

func testTags(t *testing.T, open opener) {
	s := serve(t, 60, traitsFlag).withoutAudits()
	s.Admin.Call("PATCH", "/questions/1", object{"no_suggestions": true}, nil)
	p := open(s, "/label")
	none := p.Answer(kb.Enter)
	p.Expect("#problem", "traits: Tick the tags that apply, or press ← if none does.")
	p.Press(kb.ArrowLeft + kb.Enter)
	want := map[string]string{none: "none"}
	want[p.Answer("3121\r")] = "hunter|small"
	want[p.Answer("hun\r"+kb.ArrowUp+kb.ArrowRight+"\r")] = "brown|hunter"
	want[p.Answer(kb.Delete+kb.Enter)] = ""
	p.ExpectColumn("traits", want)

	p.Ready()
	p.Undo()
	p.Ready()
	p.Undo()
	p.Wait(`document.querySelector(".prompt strong")?.textContent === "brown, hunter"`)
	p.Inspect("label-tags")

	added := p.Answer("wet")
	p.Press(kb.Enter, kb.ModifierShift)
	p.Wait(`document.querySelector(".prompt strong").textContent === "brown, hunter, wet"`)
	p.Press(kb.Enter)
	if got := p.Exported()[added]["traits"]; got != "brown|hunter|wet" {
		t.Errorf("with a new tag it is stored as %q", got)
	}
}

func testALaterTag(t *testing.T, open opener) {
	s := serve(t, 3, traitsFlag).withoutAudits()
	s.labelTraits(s.Admin, 3)
	s.Admin.Call("PATCH", "/questions/1", object{"classes": []string{"wet"}}, nil)
	p := open(s, "/label")
	want := map[string]string{}
	// Each image comes back with its tags, and saving it unchanged says that it is not wet.
	for range 3 {
		fileName := p.Answer(kb.Enter)
		want[fileName] = traitsCell(s.Truth[fileName].Species)
	}
	p.WaitText("All done")
	p.ExpectColumn("traits", want)
}

func testTagGrid(t *testing.T, open opener) {
	s := serve(t, 180, traitsFlag).withoutAudits()
	s.labelTraits(s.Client("annotator-1"), 30)
	p := open(s, "/label")
	suggested := p.Ready()
	p.Expect(".question .badge", "suggested")
	p.Inspect("label-tags-suggested")
	p.Press(kb.Enter)
	if got, want := p.Exported()[suggested]["traits"], traitsCell(s.Truth[suggested].Species); got != want {
		t.Errorf("the suggestion was %q, want %q", got, want)
	}

	p.Open("/grid")
	for fileName := p.Ready(); !evaluate[bool](p.browser, `document.querySelector("#labelling").dataset.state === "grid"`); fileName = p.Ready() {
		p.Press(kb.ArrowLeft + traitsKeys(s.Truth[fileName].Species) + kb.Enter)
	}
	screen := evaluate[[]string](p.browser, `[...document.querySelectorAll(".tile img")].map(picture => picture.alt)`)
	// The first gains a tag, and the second gains it and loses it again.
	p.Press("3" + kb.ArrowRight + "33")
	p.Inspect("grid-tags")
	p.Press(kb.Enter)
	rows := p.Exported()
	for i, fileName := range screen {
		want := traitsCell(s.Truth[fileName].Species)
		if i == 0 {
			want = strings.TrimPrefix(want+"|small", "none|")
		}
		if got := rows[fileName]["traits"]; got != want {
			t.Errorf("tile %d is stored as %q, want %q", i, got, want)
		}
	}
}

func TestTagsFromSetUpToReview(t *testing.T) {
	s := serve(t, 300)
	b := s.Browser(s.Link)
	b.Click("[value=other]")
	b.Click("[value=tags]")
	b.Fill("[name=name]", "traits")
	b.Fill("[name=tags]", "brown, hunter, small")
	b.Inspect("setup-tags")
	b.Click("#new-question .primary")
	b.WaitText("3 tags")

	s.Admin.Call("PUT", "/settings", object{"audit_share": 0.5}, nil)
	s.labelTraits(s.Client("annotator-1"), 60)
	b.Open("/dashboard")
	b.WaitText("Right when given")
	b.Wait(`document.querySelector("#classes").innerText.includes("100%")`)
	b.Inspect("dashboard-tags")

	var foxes struct {
		Items []struct {
			Image struct{ ID int }
			Label struct{ Purpose string }
		}
	}
	s.Admin.Get("/gallery?question=1&label=2", &foxes)
	for _, fox := range foxes.Items {
		if fox.Label.Purpose == "training" {
			slip := object{"image": fox.Image.ID, "answers": object{"traits": []string{}}}
			s.Client("annotator-1").Post("/actions", object{"kind": "correction", "labels": []object{slip}}, nil)
			break
		}
	}
	eventually(t, "the mistake to be found", func() bool {
		var mistakes struct{ Total int }
		s.Admin.Get("/review/questions/1/mistakes", &mistakes)
		return mistakes.Total == 1
	})
	b.Open("/review")
	b.WaitText("Keep: None apply")
	b.Inspect("review-tags")
	b.Click("#mistakes .choices button:nth-child(2)")
	b.WaitText("Ruled brown, hunter")

	b.Open("/gallery?question=1&label=2")
	b.Click(".tile")
	b.Wait(`[...document.querySelectorAll("#tiles .caption > :first-child")].every(line => line.textContent === "brown, hunter")`)
	b.Click(".viewer [value=small]")
	b.Inspect("gallery-tags")
	b.Click(".viewer .primary")
	b.WaitText("brown, hunter, small")
}

func TestNoTagAndNoAnswerStayApartInEveryFormat(t *testing.T) {
	s := serve(t, 8, speciesFlag, traitsFlag).withoutAudits()
	for _, traits := range []any{[]string{"small", "brown"}, []string{"hunter"}, []string{}, nil, "unanswered"} {
		next := s.Admin.Next()
		answers := object{"species": "fox", "traits": traits}
		if fmt.Sprint(traits) == "unanswered" {
			delete(answers, "traits")
		}
		s.Admin.Post("/actions", object{"kind": "correction", "labels": []object{{"image": next.Image.ID, "answers": answers}}}, nil)
	}
	answersIn := func(project string) (answers []string) {
		for line := range strings.Lines(s.Run("export", "--format=jsonl", "--project="+project)) {
			answer, _, _ := strings.Cut(line, `,"unnameable"`)
			answers = append(answers, answer)
		}
		return answers
	}
	all := answersIn("photos.labeler")
	files := map[string]string{"csv": "a.csv", "xlsx": "a.xlsx", "jsonl": "a.jsonl", "label-studio": "a.json", "cvat": "a.xml", "timelapse": "t.csv"}
	for _, format := range slices.Sorted(maps.Keys(files)) {
		s.Run("export", "--project=photos.labeler", "--format="+format, "--out="+files[format])
		s.Run("embed", "photos", "--project="+format, "--features=features.npy")
		args := []string{"import", files[format], "--project=" + format}
		want := slices.Clone(all)
		if format == "cvat" || format == "timelapse" {
			// These have no word for "can't tell", nor for a question's kind.
			args = append(args, "--classes=species", "--tags=traits")
			for i := range want {
				want[i] = strings.Replace(want[i], `,"traits":null`, "", 1)
			}
		}
		s.Run(args...)
		if got := answersIn(format); len(want) != 5 || !slices.Equal(got, want) {
			t.Errorf("%s gives back\n%s\nfor\n%s", format, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}
