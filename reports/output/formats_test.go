package output

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"jmmcheck/harness/analysis/sweep"
	"jmmcheck/harness/plan"
	"jmmcheck/reports"
	"jmmcheck/reports/internal/fixtures"
	"jmmcheck/reports/text"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func renderReport(t *testing.T, r *reports.Report, format string, style text.Style) string {
	var out bytes.Buffer
	require.NoError(t, Write(&out, r, format, style))
	return out.String()
}

func assertGolden(t *testing.T, name, actual string) {
	file := filepath.Join("testdata", name+".golden")
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(actual), 0o600))
	}
	expected, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, string(expected), actual, "%s; to accept it, run go test with -update", file)
}

func TestWrite_MatchesGoldenFiles(t *testing.T) {
	// The stylesheet and the script are masked: the browser test covers them.
	assets := regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*</script>|sha256-[^']*`)
	for _, format := range ListFormats() {
		for name, r := range map[string]*reports.Report{"mixed": fixtures.NewMixedReport(), "sampled": fixtures.NewSampledReport()} {
			assertGolden(t, name+"."+format, assets.ReplaceAllString(renderReport(t, r, format, text.Style{}), "..."))
		}
	}
	assertGolden(t, "author.text", renderReport(t, fixtures.NewAuthorReport(), "text", text.Style{}))
	assertGolden(t, "author-verbose.text", renderReport(t, fixtures.NewAuthorReport(), "text", text.Style{Verbose: true}))
	assertGolden(t, "passing.text", renderReport(t, fixtures.NewLargeReport(30, 0), "text", text.Style{}))
	assertGolden(t, "grouped.text", renderReport(t, fixtures.NewLargeReport(30, 2), "text", text.Style{}))
	assertGolden(t, "narrow.text", renderReport(t, fixtures.NewLargeReport(30, 15), "text", text.Style{Width: 44}))
}

func TestText_VerboseListsEachOutcomeOfLongTableOnce(t *testing.T) {
	const outcomeCount = 4200 // more than one table has
	r := fixtures.NewLargeReport(1, 0)
	r.Results, r.Run.Models = r.Results[:2], r.Run.Models[:2]
	for column := range r.Results {
		var outcomes []reports.Outcome
		for i := outcomeCount - 1; i >= 0; i -= 1 + column {
			outcomes = append(outcomes, reports.Outcome{State: fmt.Sprintf("s%04d", i), Executions: 1})
		}
		r.Results[column].SetOutcomes(outcomes)
	}
	rows := regexp.MustCompile(`s\d{4} .*`).FindAllString(renderReport(t, r, "text", text.Style{Verbose: true}), -1)
	require.Len(t, rows, outcomeCount)
	for i, row := range rows {
		require.Equal(t, []string{fmt.Sprintf("s%04d", i), "1", []string{"-", "1"}[i%2]}, strings.Fields(row))
	}
}

func TestText_LinesDoNotExceedWidth(t *testing.T) {
	for width := 40; width < 130; width += 7 {
		lines := strings.Split(strings.TrimSpace(renderReport(t, fixtures.NewMixedReport(), "text", text.Style{Width: width})), "\n")
		for _, line := range lines[:len(lines)-1] { // the summary is always one line
			assert.LessOrEqual(t, len(line), width, line)
		}
	}
}

func TestText_ColorAddsOnlyEscapeSequences(t *testing.T) {
	coloured := renderReport(t, fixtures.NewMixedReport(), "text", text.Style{Color: true})
	assert.Contains(t, coloured, "\x1b[31m")
	assert.Equal(t, renderReport(t, fixtures.NewMixedReport(), "text", text.Style{}), regexp.MustCompile("\x1b\\[[0-9]+m").ReplaceAllString(coloured, ""))
}

func TestInjection_ControlCharactersAreEscaped(t *testing.T) {
	for _, format := range []string{"text", "junit", "markdown", "herd"} {
		out := renderReport(t, fixtures.NewInjectionReport(), format, text.Style{})
		assert.True(t, utf8.ValidString(out), format)
		assert.Equal(t, -1, strings.IndexFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }), format)
		assert.Contains(t, out, "onerror", format)
	}
}

func TestInjection_PayloadRoundTripsThroughJSON(t *testing.T) {
	var decoded struct{ Results []struct{ Test string } }
	require.NoError(t, json.Unmarshal([]byte(renderReport(t, fixtures.NewInjectionReport(), "json", text.Style{})), &decoded))
	assert.Equal(t, "SB"+strings.ToValidUTF8(fixtures.InjectionPayload, "\ufffd"), decoded.Results[0].Test)
}

func TestInjection_AddsNoXMLElements(t *testing.T) {
	listElements := func(r *reports.Report) (names []string) {
		decoder := xml.NewDecoder(strings.NewReader(renderReport(t, r, "junit", text.Style{})))
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return names
			}
			require.NoError(t, err)
			if start, ok := token.(xml.StartElement); ok {
				names = append(names, start.Name.Local)
			}
		}
	}
	benign := fixtures.NewBenignReport()
	benign.Incomplete = "interrupted"
	assert.Equal(t, listElements(benign), listElements(fixtures.NewInjectionReport()))
}

func TestInjection_AddsNoMarkdownMarkup(t *testing.T) {
	listTags := func(r *reports.Report) []string {
		var page bytes.Buffer
		converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
		require.NoError(t, converter.Convert([]byte(renderReport(t, r, "markdown", text.Style{})), &page))
		outsideCode := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
		assert.NotContains(t, outsideCode, "@you")
		return regexp.MustCompile(`<[^>]*>`).FindAllString(outsideCode, -1)
	}
	injected := fixtures.NewInjectionReport()
	block := &injected.Pages[0].Blocks[0]
	block.Text = "1. " + block.Text
	assert.Equal(t, listTags(fixtures.NewBenignReport()), listTags(injected))
}

func TestInjection_AddsNoHerdBlock(t *testing.T) {
	headerLines := regexp.MustCompile(`(?m)^Test .*`).FindAllString(renderReport(t, fixtures.NewInjectionReport(), "herd", text.Style{}), -1)
	assert.Len(t, headerLines, 11)
	for _, line := range headerLines {
		assert.Regexp(t, `^Test [-+./\w\[\]]+ Allowed$`, line)
	}
}

func TestJSON_ConformsToSchema(t *testing.T) {
	published, err := os.ReadFile("../../docs/report.schema.json")
	require.NoError(t, err)
	// With additionalProperties false, a key that the schema does not describe is an error.
	strictSchema := strings.ReplaceAll(string(published), `"type": "object",`, `"type": "object", "additionalProperties": false,`)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strictSchema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("report.json", document))
	schema, err := compiler.Compile("report.json")
	require.NoError(t, err)

	shard := fixtures.NewLargeReport(0, 0)
	shard.Shard, shard.Unlisted = &reports.Shard{Shard: plan.Shard{Index: 1, Count: 2}, RunDigest: "w"}, 3
	shard.Sweep, shard.Conclusion = &sweep.Bounds{Size: 6}, "it stopped"
	for _, r := range []*reports.Report{fixtures.NewMixedReport(), fixtures.NewSampledReport(), fixtures.NewInjectionReport(), fixtures.NewAuthorReport(), shard} {
		instance, err := jsonschema.UnmarshalJSON(strings.NewReader(renderReport(t, r, "json", text.Style{})))
		require.NoError(t, err)
		assert.NoError(t, schema.Validate(instance))
	}
}

func BenchmarkWrite(b *testing.B) {
	for name, violationInterval := range map[string]int{"passing": 0, "failing": 1} {
		r := fixtures.NewLargeReport(5000, violationInterval)
		for _, format := range ListFormats() {
			b.Run(name+"/"+format, func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, Write(io.Discard, r, format, text.Style{}))
				}
			})
		}
	}
}
