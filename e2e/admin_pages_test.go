package e2e

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestSettingUpEachKindOfQuestion(t *testing.T) {
	s := serve(t, 12)
	b := s.Browser(s.Link)
	b.Click("[value=other]")
	b.WaitText("“Empty” is a class.")
	b.Inspect("setup")
	add := func(shown string) {
		t.Helper()
		b.Click("#new-question .primary")
		b.WaitText(shown)
	}
	b.Fill("[name=name]", "source")
	b.Fill("[name=classes]", `deer, "fox, red", <b>`)
	add("the CSV already uses the column")
	b.Fill("[name=name]", "species ")
	add("3 classes")

	b.Click("#another")
	b.Click("[value=slider]")
	b.Fill("[name=name]", "age")
	b.Fill("[name=max]", "60")
	b.Fill("[name=unit]", "years")
	b.Click("[name=suggest]")
	add("0 to 60 years")

	b.Click("#another")
	b.Click("[value=landmarks]")
	b.Fill("[name=name]", "pose")
	b.Fill("[name=points]", "nose\rneck\rtail")
	b.Fill("[name=skeleton]", "nose > nek")
	add("“nek”, which is not one of the points")
	b.Inspect("setup-landmarks")
	b.Fill("[name=skeleton]", "nose > neck > tail")
	add("nose, neck, tail")

	type question struct {
		Name, Unit    string
		Max           float64
		NoSuggestions bool `json:"no_suggestions"`
		Classes       []struct{ Name string }
		Skeleton      [][2]int
	}
	var got struct{ Questions []question }
	s.Admin.Get("/questions", &got)
	if want := []question{
		{Name: "species", Classes: []struct{ Name string }{{"deer"}, {"fox, red"}, {"<b>"}}},
		{Name: "age", Unit: "years", Max: 60, NoSuggestions: true},
		{Name: "pose", Skeleton: [][2]int{{0, 1}, {1, 2}}},
	}; !reflect.DeepEqual(got.Questions, want) {
		t.Errorf("got %+v", got.Questions)
	}
}

func TestChangingQuestionsKeepsLabelsAndOpenTabs(t *testing.T) {
	s := serve(t, 12, speciesFlag, ageFlag, poseFlag)
	s.Admin.Label(11, "species", "age", "pose")
	openTab := s.Admin.Next()
	b := s.Browser(s.Link)
	b.Open("/questions")
	b.Click(".chips button:nth-child(2)")
	b.Fill("dialog [name=class]", "red fox\r")
	b.Wait(`document.querySelector(".chips").innerText.includes("red fox")`)
	b.Click(".chips button:nth-child(3)")
	evaluate[string](b, `document.querySelector("[name=into]").value = "1"`)
	b.Inspect("questions-class")
	b.Click("dialog form:nth-of-type(2) button")
	b.Click("dialog [value=yes]")
	b.WaitText("2 classes")

	b.Click("[data-question=age] button:last-child")
	b.Fill("dialog [name=max]", "30\r")
	b.WaitText("can only be widened")
	b.Inspect("questions-edit")
	b.Fill("dialog [name=max]", "90\r")
	b.WaitText("0 to 90")
	b.Fill("[name=second_opinion_share]", "7\r")
	b.WaitText("Saved.")
	b.Inspect("questions")

	var settings object
	if s.Admin.Get("/settings", &settings); settings["second_opinion_share"] != 0.07 || settings["audit_share"] != nil {
		t.Errorf("the settings are %v", settings)
	}
	if reply := s.Admin.Do("DELETE", "/questions/1", nil); reply.Status != 422 {
		t.Errorf("removing an answered question gave %d", reply.Status)
	}
	s.Admin.Post("/labels", object{"lease": openTab.Lease, "answers": s.Answers(openTab.Image.FileName, "species", "age", "pose")}, nil)
	s.Stop()
	s.Restart() // with the flags that name the classes as they were
	if csv := s.Run("export"); strings.Count(csv, ",red fox,") != 4 || strings.Count(csv, ",deer,") != 8 {
		t.Errorf("the export is\n%s", csv)
	}
}

func TestTheTeamPage(t *testing.T) {
	s := serve(t, 12, speciesFlag)
	s.Admin.Label(2, "species")
	b := s.Browser(s.Link)
	b.Open("/team")
	b.Fill("#invite [name=name]", "annotator-1")
	b.Click("#invite [name=token]")
	b.WaitText("API token for annotator-1 (annotator)")
	b.Inspect("team-token")
	script := &client{t: t, server: s, URL: s.URL, Token: evaluate[string](b, `document.querySelector(".secret").value`)}
	script.Label(5, "species")

	const row = `[data-person="annotator-1"] `
	b.Open("/team")
	b.Wait(`document.querySelector('` + row + `.number').innerText === "5"`)
	b.Click(row + "button:nth-child(1)")
	b.Click("dialog [value=yes]")
	b.WaitText("Labels excluded")
	b.Inspect("team")
	if labels := s.Admin.Status().Labels; labels != 2 {
		t.Errorf("%d labels count while 5 of 7 are excluded", labels)
	}
	b.Click(row + "button:nth-child(1)")
	b.Wait(`!document.querySelector(".badge")`)
	b.Click(row + "button:nth-child(2)")
	b.Click("dialog [value=yes]")
	b.WaitText("Revoked")
	if labels, status := s.Admin.Status().Labels, script.Do("POST", "/next", nil).Status; labels != 7 || status != 401 {
		t.Errorf("restored and revoked, %d labels count and the token gets %d", labels, status)
	}
}

func TestLinksAndTeamActionsFitATablet(t *testing.T) {
	s := serve(t, 5, speciesFlag)
	s.Client("annotator-1").Label(1, "species")
	b := s.Browser(s.Link)
	b.Resize(820, 1100)
	b.Open("/team")
	b.WaitText("Exclude labels")
	for _, selector := range []string{"nav", ".scroll"} {
		if evaluate[bool](b, fmt.Sprintf("(e => e.scrollWidth > e.clientWidth)(document.querySelector(%q))", selector)) {
			t.Errorf("part of %s is out of sight", selector)
		}
	}
}

func TestTheFilesPageAndARescan(t *testing.T) {
	s := serve(t, 12, speciesFlag)
	b := s.Browser(s.Link)
	b.Open("/files")
	b.WaitText("No file has given trouble.")
	s.Write("photos/<b>empty.jpg", nil)
	s.Write("photos/clip.mp4", []byte("a video"))
	check(t, os.Remove(s.Path("photos/site0/0000.png")))
	b.Wait(`!document.querySelector("#rescan").disabled`)
	b.Click("#rescan")
	for _, text := range []string{"<b>empty.jpg", "Missing (1)", "site0/0000.png", "clip.mp4"} {
		b.WaitText(text)
	}
	b.Inspect("files")
}

func TestErrorPages(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	b := s.Browser(s.Invite("annotator-1"))
	b.Open("/team")
	b.WaitText("is for the project's admins")
	b.Wait(`!document.querySelector("nav [href='/team']")`)
	b.Inspect("forbidden")
	b.Open("/nowhere")
	b.WaitText("is nothing at this address")
}
