---@meta
-- Generated from `askbase lsp --schema` by editors/vscode/scripts/types.mjs.

---@class askbase.ActivePosition
---@field uri string
---@field position askbase.Position

---@class askbase.ActivityStep
---@field type 'text'|'notice'|'call'
---@field text string
---@field id? string
---@field delegated? boolean
---@field outcome? askbase.Outcome

---@class askbase.ActivityUpdate
---@field keep integer
---@field steps askbase.ActivityStep[]
---@field plan askbase.PlanItem[]
---@field indexing? string
---@field mending? string

---@class askbase.Answer
---@field thread string
---@field question string
---@field kind askbase.AnswerKind
---@field stop askbase.Stop
---@field stop_reason? string
---@field text string
---@field citations askbase.Citation[]
---@field proposals askbase.ProposalSummary[]
---@field usage askbase.Usage
---@field trace askbase.TracedCall[]
---@field ms integer
---@field model? string
---@field selection? askbase.Span
---@field selection_anchor? string
---@field revision? askbase.Revision
---@field root_commits? table
---@field nothing_found? boolean
---@field partial? boolean
---@field pending? askbase.Pending
---@field links? askbase.WebLink[]
---@field code_blocks? askbase.CodeBlock[]
---@field commits? askbase.CitedCommit[]
---@field warnings? string[]
---@field index integer
---@field markdown string
---@field plain string
---@field brief askbase.Brief
---@field summary string
---@field footer string
---@field sources askbase.Source[]
---@field sources_need_attention boolean
---@field steps askbase.ActivityStep[]
---@field html? string
---@field preamble? askbase.Preamble
---@field asked? askbase.Location
---@field note? askbase.Note

---@alias askbase.AnswerKind 'model'|'local'

---@class askbase.Applied
---@field proposals askbase.AppliedProposal[]

---@class askbase.AppliedProposal
---@field id string
---@field path string
---@field uri string
---@field status? askbase.ProposalStatus

---@class askbase.AskStatus
---@field probe? boolean
---@field settings? any

---@class askbase.Asking
---@field question? string
---@field preset? askbase.Preset
---@field thread? string
---@field reply_to? integer
---@field uri? string
---@field range? askbase.Range
---@field step? askbase.NoteStep
---@field revision? string
---@field diff? string
---@field active? askbase.ActivePosition
---@field excerpt? string
---@field intent? askbase.Intent
---@field definitions? askbase.Location[]
---@field references? askbase.Location[]
---@field run? string
---@field background? boolean

---@class askbase.Brief
---@field text string
---@field marks askbase.CitationMark[]
---@field remarks_start integer

---@class askbase.Cancel
---@field run? string
---@field thread? string

---@class askbase.Cancelled
---@field cancelled integer

---@class askbase.Changed
---@field thread? string
---@field note? string

---@class askbase.ChatCall
---@field id? string
---@field name? string
---@field arguments? any

---@class askbase.ChatError
---@field kind? string
---@field message? string

---@class askbase.ChatId
---@field chat integer

---@class askbase.ChatParams
---@field chat integer
---@field model string
---@field system string
---@field tools askbase.ToolSpec[]
---@field messages askbase.Message[]

---@class askbase.ChatResult
---@field text? string
---@field calls? askbase.ChatCall[]
---@field usage? askbase.ChatUsage
---@field error? askbase.ChatError

---@class askbase.ChatText
---@field chat integer
---@field text string

---@class askbase.ChatUsage
---@field input_tokens? integer
---@field cached_tokens? integer
---@field output_tokens? integer

---@class askbase.Chip
---@field path string
---@field line integer
---@field definition? string
---@field label string

---@class askbase.Citation
---@field path string
---@field start_line integer
---@field end_line integer
---@field status askbase.Status
---@field reason? string
---@field revision? string
---@field state? askbase.State
---@field claim string
---@field mentions askbase.Range_of_uint[]
---@field light? integer[]
---@field anchor? string
---@field label string
---@field short string
---@field quote? string
---@field standing askbase.Standing
---@field opens boolean
---@field uri? string

---@class askbase.CitationMark
---@field citation integer
---@field start integer
---@field end integer

---@class askbase.CitedCommit
---@field id string
---@field status askbase.Status

---@class askbase.CodeBlock
---@field fenced askbase.Range_of_uint
---@field code askbase.Range_of_uint
---@field start_line integer
---@field citation? integer

---@class askbase.Completion
---@field text string
---@field kind askbase.CompletionKind
---@field detail string

---@alias askbase.CompletionKind 'path'|'symbol'

---@class askbase.Completions
---@field word string
---@field items askbase.Completion[]

---@class askbase.Event
---@field type 'started'|'indexing'|'text'|'withdraw'|'mending'|'call'|'result'|'plan'|'notice'
---@field thread? string
---@field index? integer
---@field done? integer
---@field total? integer
---@field text? string
---@field why? string
---@field id? string
---@field tool? string
---@field summary? string
---@field delegated? boolean
---@field is_error? boolean
---@field ms? integer
---@field steps? string[]

---@class askbase.EventParams
---@field run string
---@field event askbase.RunEvent
---@field activity? askbase.ActivityUpdate

---@class askbase.Exported
---@field markdown string

---@class askbase.Find
---@field question string
---@field limit? integer
---@field lines? integer

---@alias askbase.Ids string|string[]

---@alias askbase.Intent 'explain'|'usage'|'history'

---@class askbase.Location
---@field uri string
---@field range askbase.Range

---@class askbase.Message
---@field role 'user'|'assistant'
---@field results? askbase.ToolResult[]
---@field text string
---@field calls? askbase.ToolCall[]

---@class askbase.ModelInfo
---@field max_input_tokens? integer

---@class askbase.ModelName
---@field model string

---@class askbase.Note
---@field path string
---@field title string
---@field state string
---@field moved integer
---@field stale integer
---@field uri string

---@class askbase.NoteStep
---@field note string
---@field citation integer

---@class askbase.NoteSummary
---@field path string
---@field title string
---@field state string
---@field moved integer
---@field stale integer

---@class askbase.Notes
---@field notes askbase.NoteSummary[]

---@alias askbase.Nothing table

---@class askbase.OldText
---@field text string

---@class askbase.OnAnswer
---@field thread string
---@field answer? integer
---@field show? boolean

---@class askbase.OnNote
---@field uri string
---@field confirm_line? integer
---@field run? string

---@class askbase.OnProposals
---@field thread string
---@field proposal? askbase.Ids
---@field comment? string
---@field run? string

---@class askbase.Opening
---@field thread? string
---@field answer? integer
---@field note? string
---@field citation? integer
---@field commit? string
---@field show? boolean

---@alias askbase.Outcome 'ok'|'failed'

---@class askbase.Passage
---@field path string
---@field start_line integer
---@field end_line integer
---@field revision? string
---@field text string

---@class askbase.Passages
---@field passages askbase.Passage[]
---@field searched? string

---@class askbase.Pending
---@field type 'question'|'web'
---@field question? string
---@field options? string[]
---@field query? string

---@class askbase.Place
---@field uri string
---@field range askbase.Range
---@field path string
---@field start_line integer
---@field end_line integer
---@field label string
---@field state? askbase.State
---@field read_only boolean
---@field text string

---@class askbase.PlanItem
---@field text string
---@field done boolean

---@class askbase.Position
---@field line integer
---@field character integer

---@class askbase.Preamble
---@field plain string
---@field brief askbase.Brief
---@field html string

---@alias askbase.Preset 'explain'|'usage'|'why'|'problem'

---@alias askbase.ProposalStatus 'pending'|'accepted'|'declined'|'replaced'

---@class askbase.ProposalSummary
---@field id string
---@field path string
---@field status askbase.ProposalStatus
---@field diff string

---@class askbase.Provider
---@field name string
---@field title string
---@field example string
---@field needs_key boolean
---@field base_url? string
---@field usual_base_url? string

---@class askbase.Providers
---@field providers askbase.Provider[]

---@class askbase.Range
---@field start askbase.Position
---@field end askbase.Position

---@class askbase.Range_of_uint
---@field start integer
---@field end integer

---@class askbase.Reading
---@field uri string

---@class askbase.Render
---@field text string

---@class askbase.Rendered
---@field html string

---@class askbase.Review
---@field thread string
---@field proposal string
---@field path string
---@field uri? string
---@field status askbase.ProposalStatus
---@field before? string
---@field after string
---@field diff string
---@field conflict? string

---@class askbase.Revision
---@field name string
---@field commit string

---@class askbase.RevisionChoice
---@field value string
---@field label string
---@field detail string

---@class askbase.Revisions
---@field versions askbase.RevisionChoice[]
---@field changes askbase.RevisionChoice[]

---@class askbase.RunEvent
---@field type 'asked'|'answer'|'failed'|'started'|'indexing'|'text'|'withdraw'|'mending'|'call'|'result'|'plan'|'notice'
---@field question? string
---@field thread? string
---@field selection? askbase.Span
---@field revision? string
---@field answer? askbase.Answer
---@field message? string
---@field index? integer
---@field done? integer
---@field total? integer
---@field text? string
---@field why? string
---@field id? string
---@field tool? string
---@field summary? string
---@field delegated? boolean
---@field is_error? boolean
---@field ms? integer
---@field steps? string[]

---@class askbase.RunReply
---@field run? string
---@field thread? string
---@field question? string
---@field kind? askbase.AnswerKind
---@field stop? askbase.Stop
---@field stop_reason? string
---@field text? string
---@field citations? askbase.Citation[]
---@field proposals? askbase.ProposalSummary[]
---@field usage? askbase.Usage
---@field trace? askbase.TracedCall[]
---@field ms? integer
---@field model? string
---@field selection? askbase.Span
---@field selection_anchor? string
---@field revision? askbase.Revision
---@field root_commits? table
---@field nothing_found? boolean
---@field partial? boolean
---@field pending? askbase.Pending
---@field links? askbase.WebLink[]
---@field code_blocks? askbase.CodeBlock[]
---@field commits? askbase.CitedCommit[]
---@field warnings? string[]
---@field index? integer
---@field markdown? string
---@field plain? string
---@field brief? askbase.Brief
---@field summary? string
---@field footer? string
---@field sources? askbase.Source[]
---@field sources_need_attention? boolean
---@field steps? askbase.ActivityStep[]
---@field html? string
---@field preamble? askbase.Preamble
---@field asked? askbase.Location
---@field note? askbase.Note

---@class askbase.SaveNote
---@field thread string
---@field answer? integer
---@field show? boolean
---@field path? string
---@field whole_thread? boolean

---@class askbase.SetupStatus
---@field version string
---@field model? string
---@field web boolean
---@field roots string[]
---@field runs string[]
---@field warnings string[]
---@field error? string

---@class askbase.Shown
---@field thread? string
---@field answers? askbase.Answer[]
---@field type 'thread'|'review'|'note'
---@field proposal? string
---@field path? string
---@field uri? string
---@field status? askbase.ProposalStatus
---@field before? string
---@field after? string
---@field diff? string
---@field conflict? string
---@field note? askbase.Answer

---@class askbase.Source
---@field path string
---@field short string
---@field places askbase.SourcePlace[]

---@class askbase.SourcePlace
---@field citation integer
---@field lines string
---@field definition? string

---@class askbase.Span
---@field path string
---@field start_line integer
---@field end_line integer

---@class askbase.Standing
---@field kind askbase.StandingKind
---@field words string

---@alias askbase.StandingKind 'verified'|'repaired'|'stale'|'unverified'

---@alias askbase.State 'current'|'moved'|'changed'|'gone'

---@alias askbase.Status 'verified'|'repaired'|'unverified'

---@alias askbase.Stop 'complete'|'needs_input'|'turn_limit'|'token_budget'|'time_limit'|'repeated_call'|'cut_off'|'refused'|'cancelled'|'error'|'running'

---@class askbase.StoredCitation
---@field path string
---@field start_line integer
---@field end_line integer
---@field status askbase.Status
---@field reason? string
---@field revision? string
---@field state? askbase.State
---@field claim string
---@field mentions askbase.Range_of_uint[]
---@field light? integer[]
---@field anchor? string

---@class askbase.Thread
---@field thread string
---@field answers askbase.Answer[]

---@class askbase.ThreadList
---@field threads askbase.ThreadSummary[]
---@field more boolean

---@class askbase.ThreadSearch
---@field limit? integer
---@field search? string
---@field lookups? boolean

---@class askbase.ThreadSummary
---@field id string
---@field question string
---@field updated integer
---@field running boolean
---@field lookup boolean
---@field date string
---@field files string[]
---@field workspace? string

---@class askbase.ToReview
---@field thread string
---@field proposal string
---@field show? boolean

---@class askbase.ToolCall
---@field id string
---@field name string
---@field arguments string

---@class askbase.ToolResult
---@field call_id string
---@field name string
---@field text string
---@field is_error boolean

---@class askbase.ToolSpec
---@field name string
---@field description string
---@field schema any

---@class askbase.TracedCall
---@field tool string
---@field input any
---@field is_error boolean
---@field ms integer

---@class askbase.Turn
---@field text string
---@field calls askbase.ToolCall[]

---@class askbase.Typed
---@field text string

---@class askbase.Usage
---@field requests integer
---@field input_tokens integer
---@field cached_tokens integer
---@field output_tokens integer

---@class askbase.Walking
---@field path? string
---@field uri? string
---@field show? boolean

---@class askbase.WebLink
---@field title string
---@field url string
