" LLVM Machine IR: the YAML, the IR module, function bodies, and RUN and CHECK lines.
" Where two items match at the same place, the later one wins.

if exists('b:current_syntax')
  finish
endif

syntax case match
syntax iskeyword @,48-57,_,-,.

" Shared by all parts.
syntax match mirNumber /\<-\=\%(0x[KLMHR]\=\x\+\|\d\+\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=\)\>/
syntax match mirString /"\%([^"\\]\|\\.\)*"\=/
syntax keyword mirBoolean true false null
syntax match mirVirtualRegister /%\%([-[:alnum:]_$]\+\|"[^"]*"\)/ nextgroup=mirSubRegister,mirClassColon
syntax match mirSubRegister /\.\w\+/ contained nextgroup=mirClassColon
syntax match mirClassColon /:\ze\w/ contained nextgroup=mirClass
syntax match mirClass /\w\+/ contained
syntax match mirPhysicalRegister /\$\w\+/
syntax match mirObject /%\%(stack\|fixed-stack\|const\|jump-table\|subreg\|ir-block\|ir\)\.\%(\k\+\|"[^"]*"\)/
syntax match mirBlock /%bb\.\d\k*\%("[^"]*"\)\=/
syntax match mirGlobal /[@&]\%(\%(\k\|\$\)\+\|"[^"]*"\)/
syntax match mirMetadata /!\k\+/
syntax cluster mirReferences contains=mirVirtualRegister,mirPhysicalRegister,mirObject,mirBlock,mirGlobal,mirMetadata
syntax cluster mirValues contains=@mirReferences,mirNumber,mirString,mirBoolean

" YAML.
syntax match mirKey /\<\a\k*\ze\s*:\%(\s\|$\)/
syntax match mirKey /^name\s*:\@=/ nextgroup=mirNameColon
syntax match mirNameColon /:\s*/ contained nextgroup=mirFunctionName
syntax match mirFunctionName /[^ \t#]\+/ contained
syntax match mirQuoted /'[^']*'/ contains=@mirReferences
syntax match mirDocument /^\%(---\|\.\.\.\)\S\@!/

" Comments, and the lit and FileCheck directives in them.
syntax match mirYamlComment /\S\@1<!#.*/ contains=@mirDirectives
syntax match mirComment /;.*/ contained contains=@mirDirectives
syntax region mirInlineComment start=+/\*+ end=+\*/\|^\ze\S+ contained
syntax cluster mirDirectives contains=mirCheckLine,mirRunLine,mirTodo,mirNote
syntax region mirCheckLine matchgroup=mirDirective start=/\%([#;]\s\=\)\@2<=\u[-A-Z0-9_]\+\%({LITERAL}\)\=:/ end=/$/
      \ contained contains=mirCheckVariable,mirCheckPattern
syntax match mirCheckVariable /\[\[.\{-}\]\]\]\@!/ contained
syntax match mirCheckPattern /{{.\{-}}}}\@!/ contained
syntax region mirRunLine matchgroup=mirDirective start=/\<RUN:/ end=/$/ contained contains=mirRunOption,mirRunSubstitution
syntax match mirRunOption /\s\@1<=--\=\a[-[:alnum:]_]*/ contained nextgroup=mirRunValue
syntax match mirRunValue /=[^ \t%|]\+/hs=s+1 contained
syntax match mirRunSubstitution /%\a\w*/ contained
syntax keyword mirTodo TODO FIXME XXX contained
syntax keyword mirNote NOTE COM contained

" Function bodies. The first bare word of an instruction is its opcode, whatever its case.
syntax region mirBody matchgroup=mirKey start=/^\z(\s*\)body\s*:\s*|.*/
      \ end=/^\ze\%(---\|\.\.\.\|#\|\z1\a\w*\s*:\)/
      \ contains=@mirOperands,mirInstruction,mirBlockLine
syntax cluster mirOperands contains=@mirValues,mirComment,mirInlineComment,mirFlag,mirType
syntax match mirKeyword /\<\l\k*(\@=/ contained
syntax region mirInstruction matchgroup=mirOpcode start=/\<\a\w*/ matchgroup=NONE end=/$\|{/
      \ contained contains=@mirOperands,mirKeyword
syntax region mirBlockLine matchgroup=mirBlockLabel start=/\<bb\.\d\k*\%("[^"]*"\)\=/ end=/$/
      \ contained contains=@mirOperands,mirKeyword
syntax region mirBlockLine matchgroup=mirKey start=/\<\%(successors\|liveins\):/ end=/$/
      \ contained contains=@mirOperands
syntax match mirType /\<\%([sifp]\d\+\|bf16\)\>/ contained
syntax keyword mirType contained vscale x half bfloat float double fp128 x86_fp80 ppc_fp128
syntax keyword mirFlag contained implicit implicit-def def dead killed undef internal early-clobber debug-use
      \ renamable tied-def frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw nusw exact
      \ nneg disjoint samesign inbounds nofpexcept nomerge unpredictable noconvergent
syntax keyword mirKeyword contained load store from into on align basealign addrspace volatile non-temporal
      \ invariant dereferenceable unknown-size unknown-address unordered monotonic acquire release acq_rel seq_cst
      \ debug-location debug-instr-number pre-instr-symbol post-instr-symbol heap-alloc-marker pcsections cfi-type
      \ mcsymbol landing-pad ehfunclet-entry machine-block-address-taken ir-block-address-taken
      \ inlineasm-br-indirect-target call-frame-size

" The IR module.
syntax match mirIrInstruction /\%(^\s*\|= \|tail \)\@20<=\<\l\+\>/ contained
syntax match mirIrLabel /^\s*\k\+:\ze\s*\%(;\|$\)/ contained
syntax match mirIrValue /%\%(\%(\k\|\$\)\+\|"[^"]*"\)/ contained
syntax match mirIrAttributes /#\d\+/ contained
syntax keyword mirIrKeyword contained define declare attributes target triple datalayout source_filename
syntax keyword mirIrType contained void ptr label metadata token
syntax keyword mirIrConstant contained none undef poison zeroinitializer
syntax region mirModule matchgroup=mirDocument start=/^---\s\+|.*/ end=/^\ze\%(---\|\.\.\.\|#\|name\s*:\)/
      \ contains=mirIr.*,mirComment,mirType,mirNumber,mirString,mirBoolean,mirGlobal,mirMetadata

" llc's logs. A CHECK line that quotes one starts earlier, and so stays a comment.
syntax match mirLogBanner /\%([#;] \)\=\*\*\* IR Dump .*/
syntax match mirLogReport /\*\*\* Bad machine code: .*/
syntax match mirLogSlot /\<\d\+B\>/ contained
syntax region mirLogFrame matchgroup=mirKey
      \ start=/\<\%(Frame Objects\|Jump Tables\|Constant Pool\|Function Live Ins\|fi#-\=\d\+\|cp#\d\+\):/ end=/$/
      \ contained contains=@mirValues
syntax region mirLogDump matchgroup=mirYamlComment start=/# Machine code for function .*/
      \ end=/# End machine code .*\|^\ze\%(# \)\=\*\*\* /
      \ contains=@mirOperands,mirInstruction,mirBlockLine,mirLogSlot,mirLogFrame

" A body can be far longer than any fixed look-back.
syntax sync match mirSyncYaml grouphere NONE /^\%(---\|\.\.\.\|name\s*:\)/
syntax sync match mirSyncModule grouphere mirModule /^---\s\+|/
syntax sync match mirSyncBody grouphere mirBody /^\s*body\s*:\s*|/
syntax sync match mirSyncDump grouphere mirLogDump /^# Machine code for function /
syntax sync match mirSyncLog grouphere NONE /^# End machine code /

highlight default link mirBlock mirBlockLabel
highlight default link mirBlockLabel Function
highlight default link mirBoolean Boolean
highlight default link mirCheckLine Comment
highlight default link mirCheckPattern SpecialComment
highlight default link mirCheckVariable SpecialComment
highlight default link mirClass Type
highlight default link mirComment Comment
highlight default link mirDirective PreProc
highlight default link mirDocument Delimiter
highlight default link mirFlag StorageClass
highlight default link mirFunctionName Function
highlight default link mirGlobal Function
highlight default link mirInlineComment Comment
highlight default link mirIrAttributes mirMetadata
highlight default link mirIrConstant Constant
highlight default link mirIrInstruction mirOpcode
highlight default link mirIrKeyword Keyword
highlight default link mirIrLabel mirBlockLabel
highlight default link mirIrType mirType
highlight default link mirIrValue mirVirtualRegister
highlight default link mirKey Label
highlight default link mirKeyword StorageClass
highlight default link mirLogBanner Title
highlight default link mirLogReport DiagnosticError
highlight default link mirLogSlot LineNr
highlight default link mirMetadata PreProc
highlight default link mirNote Comment
highlight default link mirNumber Number
highlight default link mirObject Constant
highlight default link mirOpcode Statement
highlight default link mirPhysicalRegister Special
highlight default link mirQuoted String
highlight default link mirRunLine Comment
highlight default link mirRunOption Identifier
highlight default link mirRunSubstitution Special
highlight default link mirRunValue String
highlight default link mirString String
highlight default link mirSubRegister Special
highlight default link mirTargetLabel DiagnosticInfo
highlight default link mirTodo Todo
highlight default link mirType Type
highlight default link mirVirtualRegister Identifier
highlight default link mirYamlComment Comment

" The server's semantic tokens take the same colours, so nothing changes when they arrive.
highlight default link @lsp.type.class.mir mirClass
highlight default link @lsp.type.decorator.mir mirMetadata
highlight default link @lsp.type.enumMember.mir mirPhysicalRegister
highlight default link @lsp.type.keyword.mir mirOpcode
highlight default link @lsp.type.macro.mir mirDirective
highlight default link @lsp.type.modifier.mir mirFlag
highlight default link @lsp.type.namespace.mir mirBlock
highlight default link @lsp.type.property.mir mirKey
highlight default link @lsp.type.struct.mir mirObject
highlight default link @lsp.type.type.mir mirType
highlight default link @lsp.type.variable.mir mirVirtualRegister
" A group with no colours, which lets the detail of RUN and CHECK lines show through.
highlight default link @lsp.type.comment.mir mirTransparent
highlight default @lsp.mod.divergent.mir cterm=italic gui=italic

let b:current_syntax = 'mir'
