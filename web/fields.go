package web

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"labeler/internal/catalog"
	"labeler/internal/fields"
)

func (s *Server) fieldRoutes() {
	route(s, annotator, "GET /fields", "List the fields and their values; only admins see those from tables", s.listFields)
	route(s, admin, "DELETE /fields", "Forget a field that came from a table", s.removeField)
	route(s, admin, "GET /fields/settings", "Get the names of the folder levels, and the gap between events", s.getFieldSettings)
	route(s, admin, "PUT /fields/settings", "Name the folder levels, and set the gap between events", s.putFieldSettings)
}

// FieldQuery is exported only so that huma sees its fields where it is embedded.
type FieldQuery struct {
	Field []string `query:"field,explode" doc:"NAME=VALUE. Repeatable: an image must have one of the values given for each field."`
}

// visibleFields keeps tables from annotators, since a plate map would tell them the treatment.
func (s *Server) visibleFields(ctx context.Context) *fields.Set {
	set := s.project.Catalog.Fields().Set
	if personOf(ctx).Role != admin {
		return set.WithoutTables()
	}
	return set
}

type fieldBody struct {
	Name   string        `json:"name"`
	Origin fields.Origin `json:"origin" enum:"folder,table,file"`
	Values []fieldValue  `json:"values" doc:"In natural order; null if there are too many to list."`
}

type fieldValue struct {
	Value  string `json:"value" doc:"Empty for the images that have none."`
	Images int    `json:"images"`
}

type fieldList struct {
	Fields []fieldBody `json:"fields" nullable:"false"`
}

func (s *Server) listFields(ctx context.Context, _ *struct{}) (*reply[fieldList], error) {
	tally := s.project.Catalog.Fields().Tally()
	list := fieldList{Fields: []fieldBody{}}
	for _, field := range s.visibleFields(ctx).All() {
		body := fieldBody{Name: field.Name, Origin: field.Origin}
		for _, value := range slices.SortedFunc(maps.Keys(tally[field.Name]), catalog.CompareNaturally) {
			body.Values = append(body.Values, fieldValue{value, tally[field.Name][value]})
		}
		list.Fields = append(list.Fields, body)
	}
	return respond(list, nil)
}

func (s *Server) removeField(ctx context.Context, in *struct {
	Name string `query:"name" required:"true"`
}) (*struct{}, error) {
	return nil, s.project.Catalog.RemoveField(ctx, in.Name)
}

type fieldSettings struct {
	Levels   string  `json:"levels" required:"false" doc:"Names for the folder levels, such as site/camera. Write _ for a level that means nothing."`
	EventGap float64 `json:"event_gap_s" required:"false" minimum:"0" maximum:"86400" doc:"The longest pause within one event, in seconds. 0 is the default."`
	Events   int     `json:"events" readOnly:"true" required:"false" doc:"How many events that makes."`
	Example  string  `json:"example" readOnly:"true" required:"false" doc:"The path of one image."`
}

func (s *Server) getFieldSettings(context.Context, *struct{}) (*reply[fieldSettings], error) {
	now := s.project.Catalog.Fields()
	example, _ := s.project.Catalog.Image(1)
	return respond(fieldSettings{
		Levels: strings.Join(now.Settings().Levels, "/"), EventGap: now.Settings().Gap().Seconds(), Events: now.Events().Len(), Example: example.Path,
	}, nil)
}

func (s *Server) putFieldSettings(ctx context.Context, in *struct{ Body fieldSettings }) (*reply[fieldSettings], error) {
	err := s.project.Catalog.ChangeFieldSettings(ctx, func(settings *fields.Settings) {
		settings.Levels = fields.ParseLevels(in.Body.Levels)
		settings.EventGap = time.Duration(in.Body.EventGap * float64(time.Second))
	})
	if err != nil {
		return nil, err
	}
	return s.getFieldSettings(ctx, nil)
}
