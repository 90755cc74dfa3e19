" The window that :MirCfg opens.

if exists('b:current_syntax')
  finish
endif

syntax match mirCfgBlock /^bb\..*/
syntax match mirCfgFunction /\%1l.*/
syntax match mirCfgEdge /^  [├└]→/
syntax match mirCfgBackEdge /^  [├└]↑/
syntax match mirCfgProbability /  [0-9.e-]\+%$/
syntax match mirCfgConflict /✗.*/

highlight default link mirCfgConflict DiagnosticError
highlight default link mirCfgFunction Title
highlight default link mirCfgBlock Function
highlight default link mirCfgEdge Comment
highlight default link mirCfgBackEdge WarningMsg
highlight default link mirCfgProbability Comment
highlight default link mirCfgCurrent Visual

let b:current_syntax = 'mircfg'
