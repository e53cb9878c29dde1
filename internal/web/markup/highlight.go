package markup

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// longestCode bounds the time that one block can take.
const longestCode = 64 << 10

// languages gives the lexers by name and extension. chroma's own search tries
// every file pattern on a name that it doesn't know.
var languages = sync.OnceValue(func() map[string]chroma.Lexer {
	named := map[string]chroma.Lexer{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			named[strings.TrimPrefix(pattern, "*.")] = lexer
		}
	}
	for _, name := range lexers.Names(true) {
		named[strings.ToLower(name)] = lexers.Get(name)
	}
	return named
})

// highlighter renders fenced code.
type highlighter struct{}

func (highlighter) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, renderCode)
}

func renderCode(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	_, _ = w.WriteString("<pre><code>")
	for _, token := range tokens(string(block.Language(source)), string(block.Lines().Value(source))) {
		escaped := util.EscapeHTML([]byte(token.Value))
		if class := classOf(token.Type); class != "" {
			_, _ = w.WriteString(`<span class="hl-` + class + `">` + string(escaped) + "</span>")
		} else {
			_, _ = w.Write(escaped)
		}
	}
	_, _ = w.WriteString("</code></pre>\n")
	return ast.WalkContinue, nil
}

func tokens(language, code string) (found []chroma.Token) {
	found = []chroma.Token{{Type: chroma.Text, Value: code}}
	// A lexer panics on a fault in its rules, and plain code will do then.
	defer func() { _ = recover() }()
	if options := strings.IndexAny(language, ",{:"); options >= 0 {
		language = language[:options]
	}
	lexer := languages()[strings.ToLower(language)]
	if lexer == nil || len(code) > longestCode {
		return found
	}
	next, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return found
	}
	return next.Tokens()
}

func classOf(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Comment), token == chroma.GenericPrompt:
		return "comment"
	case token.InCategory(chroma.Keyword), token == chroma.NameTag, token == chroma.GenericDeleted:
		return "keyword"
	case token.InSubCategory(chroma.LiteralString), token == chroma.GenericInserted:
		return "string"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameConstant:
		return "number"
	case token == chroma.NameFunction, token == chroma.NameClass,
		token == chroma.NameBuiltin, token == chroma.NameAttribute:
		return "name"
	}
	return ""
}
