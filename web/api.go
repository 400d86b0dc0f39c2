package web

import (
	"context"
	"maps"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/danielgtaylor/huma/v2/casing"

	"labeler/internal/cores"
	"labeler/internal/question"
)

const (
	apiPrefix = "/api/v1"
	// maxRequestBytes holds for every request that sets no limit of its own.
	maxRequestBytes = 8 << 20
)

// reply is a JSON response.
type reply[T any] struct{ Body T }

// respond wraps a result, as in `return respond(s.project.Thing(ctx))`.
func respond[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// route adds an operation, such as "POST /next", under /api/v1 for people with the role, and
// describes it in the OpenAPI document. The handler's errors go through problemOf.
func route[In, Out any](s *Server, role question.Role, pattern, summary string,
	handler func(context.Context, *In) (*Out, error), options ...func(*huma.Operation),
) {
	method, subpath, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: casing.Kebab(pattern), Method: method, Path: apiPrefix + subpath,
		Summary: summary, Tags: []string{string(role)},
		MaxBodyBytes: maxRequestBytes, BodyReadTimeout: bodyTimeout,
	}
	for _, option := range options {
		option(&operation)
	}
	huma.Register(s.apis[role], operation, func(ctx context.Context, in *In) (out *Out, err error) {
		if role == admin && method == http.MethodGet {
			// An admin's page can fill every core for a tenth of a second, and a label must not wait for that.
			cores.RunAt(cores.Browsing, func() { out, err = handler(ctx, in) })
		} else {
			out, err = handler(ctx, in)
		}
		if err != nil {
			return nil, problemOf(err)
		}
		return out, nil
	})
}

// newAPIs returns an API for each role. They share one OpenAPI document, which annotators may read.
func (s *Server) newAPIs() map[question.Role]huma.API {
	config := huma.DefaultConfig("labeler", s.options.Version)
	config.Info.Description = "Each operation is tagged with the least role that may call it."
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token": {Type: "http", Scheme: "bearer", Description: "From `labeler invite NAME --token`."},
	}
	config.Security = []map[string][]string{{"token": {}}}
	// The stock documentation page loads scripts from another site, and the stock hooks add a field to each reply.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	// This is what curl and urllib call a body unless told otherwise.
	config.Formats = maps.Clone(config.Formats)
	config.Formats["application/x-www-form-urlencoded"] = huma.DefaultJSONFormat

	adminAPI := humachi.New(s.router.With(s.require(admin)), config)
	config.OpenAPIPath = apiPrefix + "/openapi"
	return map[question.Role]huma.API{admin: adminAPI, annotator: humachi.New(s.router.With(s.require(annotator)), config)}
}

// schemaName keeps types of the same name in different packages apart.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if pkg := path.Base(t.PkgPath()); t.Name() != "" && pkg != "web" {
		return pkg + "." + name
	}
	return name
}
