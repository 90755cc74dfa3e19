" The list that :MirPipeline opens.

if exists('b:current_syntax')
  finish
endif

syntax match mirPassFunction /^\S.*/
syntax match mirPassUnchanged /^    .*/
syntax match mirPassChanged /●/
syntax match mirPassHelp /\%<4l.*/

highlight default link mirPassFunction Title
highlight default link mirPassUnchanged Comment
highlight default link mirPassChanged Changed
highlight default link mirPassHelp Comment
highlight default link mirPassCurrent Visual

let b:current_syntax = 'mirpasses'
