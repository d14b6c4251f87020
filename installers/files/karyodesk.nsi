; Installs for one user, with no administrator. installers/windows.py defines the names in capitals.
Unicode true
; Debian's NSIS can make a 64-bit installer, which is the only kind that a 64-bit Wine runs.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
    Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define KIND "Karyodesk.Case"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Karyodesk"

Name "Karyodesk"
OutFile "${TARGET}"
BrandingText "Karyodesk ${VERSION}"
; Not $LOCALAPPDATA\Karyodesk, which holds the unnamed cases and the lab's settings.
InstallDir "$LOCALAPPDATA\Programs\Karyodesk"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Karyodesk"
VIAddVersionKey FileDescription "Karyodesk setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "${MAKER}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_LICENSEPAGE_TEXT_TOP "Karyodesk is not a certified medical device."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${EDITOR}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Karyodesk will be removed. Your cases, lab profiles and settings are kept."
!insertmacro MUI_PAGE_LICENSE "${LICENCE}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro AwaitClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $1 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Karyodesk first." /SD IDCANCEL IDRETRY`
            Abort "Karyodesk is still open."
        ${EndIf}
    ${Loop}
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "Karyodesk needs 64-bit Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    ; The version before goes first, or its libraries would mix with these.
    ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro AwaitClosed "$0\${EDITOR}"
        !insertmacro AwaitClosed "$0\karyodesk.exe"
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir $0
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${APPLICATION}"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ; A shortcut starts in this folder, and nobody should be led to save a case among the program's files.
    SetOutPath $DOCUMENTS
    CreateShortcut "$SMPROGRAMS\Karyodesk.lnk" "$INSTDIR\${EDITOR}"

    WriteRegStr HKCU "${CLASSES}\.karyo" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Karyodesk case"
    WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\${EDITOR},0"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\${EDITOR}" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${ENTRY}" DisplayName "Karyodesk"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\${EDITOR}"
    WriteRegStr HKCU "${ENTRY}" Publisher "${MAKER}"
    WriteRegStr HKCU "${ENTRY}" Comments "${SUMMARY}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro AwaitClosed "$INSTDIR\${EDITOR}"
    !insertmacro AwaitClosed "$INSTDIR\karyodesk.exe"
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Karyodesk.lnk"

    ReadRegStr $0 HKCU "${CLASSES}\.karyo" ""
    ${If} $0 == "${KIND}"
        DeleteRegKey HKCU "${CLASSES}\.karyo"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    DeleteRegKey HKCU "${ENTRY}"
    ${RefreshShellIcons}
SectionEnd
