package labelfile

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// The files of a Camera Trap Data Package.
const (
	camtrapDescriptor   = "datapackage.json"
	camtrapDeployments  = "deployments.csv"
	camtrapMedia        = "media.csv"
	camtrapObservations = "observations.csv"
	// camtrapClassTag keeps a project's own name for a class that is no species, such as "empty".
	camtrapClassTag = "class"
)

// The names that projects give to the types of observation that are not an animal's.
var (
	camtrapTypes = map[string][]string{
		"blank": question.NamesForEmpty, "human": {"human", "person", "people"}, "vehicle": {"vehicle", "car", "truck"}, "unknown": {"unknown", "unidentified"},
	}
)

func refuseLoneObservations(*builder, *table, *header, []record) (*table, error) {
	return nil, invalid("this is the observations table of a Camtrap DP, which names its images in media.csv; import the package's folder, or a zip of it")
}

// camtrapTable is one table of a package.
type camtrapTable struct {
	rows []record
	get  func(row record, key string) string
}

func readCamtrapTable(set dataset, file string, required ...string) (camtrapTable, error) {
	t, err := set.table(file)
	if err != nil {
		return camtrapTable{}, err
	}
	if len(t.records) == 0 || !newHeader(t.records[0]).has(required...) {
		return camtrapTable{}, invalid("%s lacks one of the columns %s, so this is not a Camtrap DP", file, phrase.List(required))
	}
	get := newHeader(t.records[0]).getter()
	return camtrapTable{t.records[1:], func(row record, key string) string {
		cell := get(row, key)
		return pick(cell == "NA" || strings.EqualFold(cell, "nan"), "", cell)
	}}, nil
}

// camtrapReader joins a package's observations to its media, and those to their deployments.
type camtrapReader struct {
	*builder
	sheet                            *sheet
	species                          string
	deployments, media, observations camtrapTable
}

func readCamtrap(b *builder, set dataset) error {
	files, err := camtrapFiles(set)
	if err != nil {
		return err
	}
	r := &camtrapReader{builder: b, sheet: newSheet(formatCamtrap), species: b.mainQuestion(speciesNames...)}
	r.sheet.objects = true
	r.sheet.listsClasses = true
	var faults [3]error
	r.deployments, faults[0] = readCamtrapTable(set, files["deployments"], "deploymentid")
	r.media, faults[1] = readCamtrapTable(set, files["media"], "mediaid", "deploymentid", "filepath")
	r.observations, faults[2] = readCamtrapTable(set, files["observations"], "observationtype")
	if err := cmp.Or(faults[:]...); err != nil {
		return err
	}
	if !b.options.AsFields {
		r.addObservations()
	}
	r.addDeployments()
	return r.sheet.read(b)
}

// camtrapFiles finds the tables where the descriptor says they are.
func camtrapFiles(set dataset) (map[string]string, error) {
	files := map[string]string{"deployments": camtrapDeployments, "media": camtrapMedia, "observations": camtrapObservations}
	if !set.has(camtrapDescriptor) {
		return files, nil
	}
	text, err := set.text(camtrapDescriptor)
	if err != nil {
		return nil, err
	}
	var descriptor struct {
		Resources []struct {
			Name string `json:"name"`
			Path any    `json:"path"`
		} `json:"resources"`
	}
	if err := json.Unmarshal(text, &descriptor); err != nil {
		return nil, invalid("%s: %v", camtrapDescriptor, explainJSON(text, err))
	}
	for _, resource := range descriptor.Resources {
		if file, ok := resource.Path.(string); ok && set.has(path.Clean(file)) {
			files[resource.Name] = path.Clean(file)
		}
	}
	return files, nil
}

func (r *camtrapReader) start(line int, medium record) {
	get := r.media.get
	name := cmp.Or(get(medium, "filename"), path.Base(get(medium, "filepath")))
	r.sheet.start(line, get(medium, "filepath"), path.Join(get(medium, "deploymentid"), name), name)
}

// addObservations gives an event's observations to those of its media for which people made none of their own.
func (r *camtrapReader) addObservations() {
	byID := map[string]record{}
	for _, medium := range r.media.rows {
		byID[r.media.get(medium, "mediaid")] = medium
	}
	get := r.observations.get
	observed := map[string]bool{}
	var ofEvents []record
	for _, observation := range r.observations.rows {
		id := get(observation, "mediaid")
		medium, listed := byID[id]
		switch {
		case get(observation, "observationtype") == "unclassified":
		case id == "" || get(observation, "observationlevel") == "event":
			ofEvents = append(ofEvents, observation)
		case !listed:
			r.leaveOut(&Row{Line: observation.line, Path: id}, "media.csv has no such mediaID")
		default:
			observed[id] = observed[id] || get(observation, "classificationmethod") != "machine"
			r.addObservation(observation, medium)
		}
	}
	mediaOf := r.indexEvents()
	for _, observation := range ofEvents {
		media := mediaOf(observation)
		if len(media) == 0 {
			r.leaveOut(&Row{Line: observation.line, Path: get(observation, "eventid")}, "media.csv has nothing in this event")
		}
		for _, medium := range media {
			if r.sheet.err == nil && !observed[r.media.get(medium, "mediaid")] {
				r.notef("What was observed of an event is given to each of its images, though the animal may not be in all.")
				r.addObservation(observation, medium)
			}
		}
	}
}

// indexEvents returns a function that finds an event's media by their times or, as before version 1.0, by their sequence.
func (r *camtrapReader) indexEvents() func(observation record) []record {
	type timed struct {
		record
		at time.Time
	}
	byDeployment := map[string][]timed{}
	bySequence := map[string][]record{}
	for _, medium := range r.media.rows {
		at, _ := parseTime(r.media.get(medium, "timestamp")) // without one it is in no event
		deployment := r.media.get(medium, "deploymentid")
		byDeployment[deployment] = append(byDeployment[deployment], timed{medium, at})
		if sequence := r.media.get(medium, "sequenceid"); sequence != "" {
			bySequence[sequence] = append(bySequence[sequence], medium)
		}
	}
	for _, media := range byDeployment {
		slices.SortStableFunc(media, func(a, b timed) int { return a.at.Compare(b.at) })
	}
	return func(observation record) (found []record) {
		get := r.observations.get
		start, _ := parseTime(get(observation, "eventstart"))
		end, _ := parseTime(get(observation, "eventend"))
		if start.IsZero() {
			return bySequence[get(observation, "sequenceid")]
		}
		media := byDeployment[get(observation, "deploymentid")]
		first, _ := slices.BinarySearchFunc(media, start, func(m timed, at time.Time) int { return m.at.Compare(at) })
		for i := first; i < len(media) && !media[i].at.After(end); i++ {
			found = append(found, media[i].record)
		}
		return found
	}
}

func (r *camtrapReader) addObservation(observation, medium record) {
	s := r.sheet
	get := func(key string) string { return r.observations.get(observation, key) }
	r.start(observation.line, medium)
	s.set(columnSource, pick(get("classificationmethod") == "machine", sourceModel, sourceHuman))
	s.set(columnAnnotator, get("classifiedby"))
	s.set(columnLabelledAt, get("classificationtimestamp"))
	kind := get("observationtype")
	class := cmp.Or(get("scientificname"), r.classLike(r.species, camtrapTypes[kind], kind))
	s.setAs(string(question.Classes), r.species, class)
	s.setAs(string(question.Slider), "count", get("count"))
	s.setAs(string(question.Classes), "lifeStage", get("lifestage"))
	s.setAs(string(question.Classes), "sex", get("sex"))
	s.setAs(string(question.Classes), "behavior", cmp.Or(get("behavior"), get("behaviour")))
	s.setBox(newBox(parseFinite(get("bboxx")), parseFinite(get("bboxy")), parseFinite(get("bboxwidth")), parseFinite(get("bboxheight"))))
	values := map[string]string{}
	for tag := range strings.SplitSeq(get("observationtags"), "|") {
		key, value, paired := strings.Cut(tag, ":")
		if !paired {
			key = "observationTags"
			value = tag
		}
		key = className(strings.TrimSpace(key))
		values[key] = strings.TrimPrefix(values[key]+tagsSeparator+className(value), tagsSeparator)
		s.setAttribute(pick(key == camtrapClassTag, r.species, key), values[key])
	}
}

// addDeployments gives each image the fields of its deployment, which an export needs again.
func (r *camtrapReader) addDeployments() {
	byID := map[string]record{}
	for _, deployment := range r.deployments.rows {
		byID[r.deployments.get(deployment, "deploymentid")] = deployment
	}
	for _, medium := range r.media.rows {
		r.start(medium.line, medium)
		deployment := byID[r.media.get(medium, "deploymentid")]
		for _, name := range []string{"deploymentID", "locationName", "latitude", "longitude", "deploymentStart", "deploymentEnd"} {
			r.sheet.setAs(UseField, name, r.deployments.get(deployment, strings.ToLower(name)))
		}
		r.sheet.setAs(UseField, "timestamp", r.media.get(medium, "timestamp"))
	}
}
